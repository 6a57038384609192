import { turnAutostartOff, turnAutostartOn } from "../../worker/autostart/autostart.ts";

export { autostartIsOn } from "../../worker/autostart/autostart.ts";

export async function autostart(state: "on" | "off"): Promise<void> {
  if (state === "off") {
    turnAutostartOff();
    console.log("Autostart is off. After a reboot, carry on with: abcd resume --all");
    return;
  }
  const { file, withoutLogin } = turnAutostartOn(process.argv[1] ?? "");
  console.log(`Autostart is on: interrupted runs resume when you log in.\n  Written to ${file}\n  ${withoutLogin}`);
}
