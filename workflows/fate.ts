import type { Fate, Lane } from "./contract.ts";
import type { Run } from "./run.ts";
import { gotStuck, gotThrough } from "./streak.ts";

/** Decides how a lane ends. What that leaves to do is done by `closeLane`. */
export function settle(run: Run, lane: Lane, fate: Fate): void {
  const { state } = run;
  const { issue, title } = lane;
  lane.fate = fate;
  if (fate.is === "landed") {
    state.landed.push(issue);
    run.tell({ event: "landed", issue, title, commit: fate.commit });
  } else if (fate.is === "handed-back") {
    const { kind, reason } = fate;
    state.handedBack.push({ issue, kind, reason, at: Date.now() });
    run.tell({ event: "handed-back", issue, title, kind, reason }, true);
    if (kind === "stuck") gotStuck(run, issue);
    else gotThrough(run);
  } else if (lane.begun) run.tell({ event: "dropped", issue, reason: fate.reason });
  if (!lane.begun && fate.is !== "handed-back") state.opened -= 1;
  run.changes += 1;
}

export async function closeLane(run: Run, lane: Lane, fate: Fate): Promise<void> {
  const { issue, slot } = lane;
  run.waits.end(`${issue}-setup`);
  await run.persist(issue, `Close the lane of ${issue}`, (act) => act.closeLane({ issue, slot, fate }));
  run.state.lanes = run.state.lanes.filter((other) => other !== lane);
  run.changes += 1;
  run.checkpoint.touch();
}
