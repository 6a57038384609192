import { existsSync } from "node:fs";
import path from "node:path";
import { Refusal } from "../../activities/refusal.ts";
import { writeJson } from "../../activities/run/files.ts";
import { abcdHome } from "../../activities/run/home.ts";
import { autostartIsOn, turnAutostartOff, turnAutostartOn } from "../../worker/autostart/autostart.ts";
import { confirm } from "../ask.ts";

export async function autostart(state: "on" | "off"): Promise<void> {
  if (state === "off") {
    turnAutostartOff();
    console.log("Autostart is off. After a reboot, carry on with: abcd resume --all");
    return;
  }
  const { file, withoutLogin } = turnAutostartOn(process.argv[1] ?? "");
  console.log(`Autostart is on: interrupted runs resume when you log in.\n  Written to ${file}\n  ${withoutLogin}`);
}

/** Asks once, ever. The run starts whatever comes of it. */
export async function offerAutostart(): Promise<void> {
  const offered = path.join(abcdHome(), "autostart-offered.json");
  if (autostartIsOn() || existsSync(offered)) return;
  writeJson(offered, true);
  if (!(await confirm("Carry on by itself after a reboot, when you log in (abcd autostart on)?"))) return;
  await autostart("on").catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    console.error(`abcd: ${error.message}`);
  });
}
