import type { Lane } from "./contract.ts";
import { launch } from "./launch.ts";
import type { Run } from "./run.ts";

/** Gives a lane a worktree that is set up. One whose implementer starts afresh catches up with the target first. */
export async function readyWorktree(run: Run, lane: Lane): Promise<void> {
  const { issue } = lane;
  lane.slot ??= freeSlot(run);
  const { slot } = lane;
  lane.readyAt = null;
  do {
    const catchUp = lane.stage === "implement" && !lane.continues;
    if (!lane.launch)
      await run.persist(issue, `Ready a worktree for ${issue}`, (act) => act.readyWorktree({ issue, slot, catchUp }));
  } while (run.rules.setup && !(await setUp(run, lane, slot)));
  lane.readyAt = Date.now();
}

async function setUp(run: Run, lane: Lane, slot: number): Promise<boolean> {
  const { issue } = lane;
  const owner = `${issue}-setup`;
  const ran = await launch(run, {
    role: "setup",
    issues: [issue],
    holder: lane,
    follow: (key) => run.persist(issue, `Run setup for ${issue}`, (act) => act.setUpLane({ key, issue, slot })),
  });
  if (ran.kind === "interrupted") return false;
  // Where the lane's own work broke it, that is the implementer's to mend.
  if (ran.kind === "failed" && ran.onTarget) {
    await run.waits.sitOut(owner, { kind: "outage", reason: ran.reason });
    return false;
  }
  run.waits.end(owner);
  return true;
}

/** Lanes have the odd slots. The lowest is the likeliest to have a warm worktree. */
function freeSlot({ state }: Run): number {
  const taken = new Set([...state.lanes, ...state.saved].map(({ slot }) => slot));
  let slot = 1;
  while (taken.has(slot)) slot += 2;
  return slot;
}
