import { setTimeout as sleep } from "node:timers/promises";
import { Journal } from "../../activities/run/journal.ts";
import { giveOrders, type RunFile } from "../../activities/run/run-file.ts";
import type { Ending } from "../../activities/run/state.ts";
import { readHost } from "../../worker/host.ts";
import { isLiveTerminal } from "../views/style.ts";
import { type View, viewFor } from "../views/view.ts";
import { host, hostsGone } from "./host.ts";
import { type Observed, observe } from "./observe.ts";

/** Often while things happen, and less so through a week of waiting. */
const POLL = { busy: 100, quiet: 250 };
const EXIT_CODES: Partial<Record<Ending, number>> = { refused: 2, limit: 3, outage: 3, account: 3, queue: 3 };

interface Following {
  /** Events up to this number happened before the command was typed. */
  after: number;
  /** Whether to bring back a keeper that has died along with its worker. */
  revive: boolean;
}

/** Shows a run until it ends or is interrupted. */
export async function follow(run: RunFile, view: View, { after, revive }: Following): Promise<Observed> {
  const journal = new Journal(run);
  while (true) {
    const seen = observe(run);
    const entries = await journal.read();
    for (const entry of entries) if (entry.seq > after) view.event(entry, seen);
    if (seen.condition === "interrupted" && revive && readHost(run)?.phase !== "terminated") await host(run);
    else if (seen.condition === "ended" || seen.condition === "interrupted") {
      view.end(seen);
      return seen;
    }
    view.tick(seen);
    await sleep(entries.length > 0 || seen.state.ending ? POLL.busy : POLL.quiet);
  }
}

/** `--drive`: stays on screen until the run ends, and exits with its code. Ctrl-C is `abcd stop`. */
export async function drive(run: RunFile, { json = false, after = 0 }): Promise<void> {
  let stopping = false;
  process.on("SIGINT", () => {
    // The live view says so itself.
    if (!stopping && (json || !isLiveTerminal())) console.error("Stopping: the lanes are being saved.");
    stopping = true;
    void giveOrders(run, () => ({ stop: "now" }));
  });
  await host(run);
  const { state, condition } = await follow(run, await viewFor({ json }), { after, revive: true });
  await hostsGone(run, 2000);
  process.exitCode = condition === "ended" && state.ending ? (EXIT_CODES[state.ending.why] ?? 0) : 1;
  process.removeAllListeners("SIGINT");
  // A reader that has stopped reading must not hold the command after Ctrl-C.
  if (stopping) setTimeout(() => process.exit(), 500).unref();
}
