import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../activities/refusal.ts";
import { abcdHome } from "../../activities/run/home.ts";
import { built, workflowIdOf } from "../../worker/host.ts";
import { logFile } from "../../worker/server/log.ts";
import { runningServer } from "../../worker/server/running.ts";
import { atTerminal } from "../ask.ts";
import { managedBinary } from "../run/host.ts";
import { runHere, uiOf } from "../run/observe.ts";
import { span } from "../views/time.ts";

const KEPT_UP = 30 * 60_000;
const STARTING = 60_000;

export async function ui({ json = false }): Promise<void> {
  const run = runHere();
  if (run?.ownServer) {
    throw new Refusal(
      "The run is on your own Temporal server, whose Web UI abcd does not know.",
      `Look there for ${workflowIdOf(run)}`,
    );
  }
  if (!runningServer()) {
    const env = { ...process.env, ABCD_HOME: abcdHome() };
    detach(process.execPath, [built("ui-keeper.js"), await managedBinary(), `${KEPT_UP}`], env);
    console.error(`Starting Temporal's server, which stays up for ${span(KEPT_UP)}.`);
  }
  const home = await answering();
  const address = (run && uiOf(run)) ?? home;
  console.log(json ? JSON.stringify({ ui: address }) : address);
  if (atTerminal() && !json) detach(process.platform === "darwin" ? "open" : "xdg-open", [address], process.env);
}

async function answering(): Promise<string> {
  for (const end = Date.now() + STARTING; Date.now() < end; await sleep(50)) {
    const home = runningServer()?.ui;
    const reply = home ? await fetch(`${home}/api/v1/namespaces/default`).catch(() => undefined) : undefined;
    if (home && reply?.ok) return home;
  }
  throw new Error(`Temporal's Web UI did not start. See ${logFile()}`);
}

/** The address is printed, so a machine with no browser loses nothing. */
function detach(program: string, args: string[], env: NodeJS.ProcessEnv): void {
  spawn(program, args, { cwd: "/", env, detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}
