import type { Lane } from "./contract.ts";
import { settle } from "./fate.ts";
import { launch } from "./launch.ts";
import type { Run } from "./run.ts";
import { enter } from "./stage.ts";

/**
 * Claims a lane's issue and, unless it only waits to land, gives it a worktree. One whose implementer starts afresh
 * catches up with the target first.
 */
export async function openLane(run: Run, lane: Lane): Promise<void> {
  if (lane.stage !== "land") lane.slot ??= freeSlot(run);
  Object.assign(lane, { readyAt: null, launch: null });
  const { issue, slot, stage, work, begun, continues } = lane;
  const checked = stage === "implement" ? null : (work?.head.id ?? null);
  const opened = await run.persist(issue, `Claim ${issue} and ready its worktree`, (act) =>
    act.openLane({ issue, slot, checked, takenUp: !begun, catchUp: stage === "implement" && !continues }),
  );
  if (opened.is === "opened") {
    lane.claimedUntil = opened.claimedUntil;
    run.waits.end("queue");
  } else if (opened.is === "changed") enter(run, lane, "implement");
  else settle(run, lane, opened);
}

/** Runs `setup` in the lane's worktree, and waits it out for as long as it fails on the target's own tree. */
export async function setUp(run: Run, lane: Lane): Promise<void> {
  const { issue } = lane;
  const owner = `${issue}-setup`;
  while (run.rules.setup && !lane.fate) {
    const ran = await launch(run, {
      role: "setup",
      issues: [issue],
      holder: lane,
      follow: (key) =>
        run.persist(issue, `Run setup for ${issue}`, (act) => act.setUpLane({ key, issue, slot: lane.slot ?? 0 })),
    });
    // Where the lane's own work broke it, that is the implementer's to mend.
    if (ran.kind === "passed" || (ran.kind === "failed" && !ran.onTarget)) break;
    if (ran.kind === "failed") await run.waits.sitOut(owner, { kind: "outage", reason: ran.reason });
    await openLane(run, lane);
  }
  run.waits.end(owner);
  lane.readyAt = Date.now();
}

/** Lanes have the odd slots. The lowest is the likeliest to have a warm worktree. */
function freeSlot({ state }: Run): number {
  const taken = new Set([...state.lanes, ...state.saved].map(({ slot }) => slot));
  let slot = 1;
  while (taken.has(slot)) slot += 2;
  return slot;
}
