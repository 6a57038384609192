import type { Fate, Lane } from "./contract.ts";
import type { Run } from "./run.ts";
import { gotStuck, gotThrough } from "./streak.ts";

/** Decides how a lane ends. What that leaves to do is the closer's. */
export function settle(run: Run, lane: Lane, fate: Fate): void {
  const { state } = run;
  const { issue, title } = lane;
  lane.fate = fate;
  if (fate.is === "landed") {
    state.landed.push(issue);
    run.waits.end("queue");
    run.tell({ event: "landed", issue, title, commit: fate.commit });
  } else if (fate.is === "handed-back") {
    const { kind, reason } = fate;
    state.handedBack.push({ issue, kind, reason, at: Date.now() });
    run.tell({ event: "handed-back", issue, title, kind, reason }, true);
    if (kind === "stuck") gotStuck(run, issue);
    else gotThrough(run);
  } else if (lane.begun) run.tell({ event: "dropped", issue, reason: fate.reason });
  if (!lane.begun && fate.is !== "handed-back") state.opened -= 1;
}
