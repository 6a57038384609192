import type { Lane, Stage, Step } from "./contract.ts";
import { settle } from "./fate.ts";
import { openLane, setUp } from "./opening.ts";
import { perform } from "./role.ts";
import type { Run } from "./run.ts";
import { take } from "./stage.ts";
import { machineIsSuspect } from "./streak.ts";

/** A lane that was readied longer ago than this, and has waited since for a place, is readied again. */
const STALE = 10_000;

/** Takes one issue from wherever its lane stands to its end. */
export async function workLane(run: Run, lane: Lane): Promise<void> {
  while (!lane.fate) {
    if (lane.stage !== "land") await run.places.join((turn) => develop(run, lane, turn));
    else if (lane.claimedUntil === null) await openLane(run, lane);
    else take(run, lane, await run.landing.land(lane));
  }
  await run.closer.close(lane);
}

/** Implements, checks and reviews, in one of the run's places. It is claimed and readied before its turn comes. */
async function develop(run: Run, lane: Lane, turn: () => Promise<void>): Promise<void> {
  while (lane.claimedUntil === null && !lane.fate) await openLane(run, lane);
  let over = lane.fate !== null;
  const stages = async (): Promise<void> => {
    if (lane.readyAt === null) await setUp(run, lane);
    if (!lane.fate) await turn();
    if (!lane.fate && !lane.begun) await begin(run, lane);
    while (!lane.fate && lane.stage !== "land") take(run, lane, await STAGES[lane.stage](run, lane));
    over = true;
  };
  // A lane whose claim is lost stops where it is, and opening it again tells whether it may go on.
  if (!over) await run.together([stages], () => over || lane.claimedUntil === null);
}

const STAGES: Record<Exclude<Stage, "land">, (run: Run, lane: Lane) => Promise<Step>> = {
  implement: (run, lane) => perform(run, lane, "implementer"),
  review: async (run, lane) => (run.rules.review ? perform(run, lane, "reviewer") : { is: "passed" }),
  async check(run, lane) {
    if (!lane.work) throw new Error(`${lane.issue} has no work to check`);
    const { head, base } = lane.work;
    const failure = await run.checks.failureOf(head, [lane.issue]);
    // A lane that fails only as its base does goes on, and lands once its tree passes.
    return (failure && (await run.target.judge(lane, failure, head, base))) ?? { is: "passed" };
  },
};

async function begin(run: Run, lane: Lane): Promise<void> {
  if (run.orders.stop || (machineIsSuspect(run) && !lane.trial)) {
    return settle(run, lane, { is: "dropped", reason: "it had not begun" });
  }
  if (Date.now() - (lane.readyAt ?? 0) > STALE) {
    await openLane(run, lane);
    await setUp(run, lane);
  }
  if (lane.fate) return;
  lane.begun = true;
  run.tell({ event: "opened", issue: lane.issue, title: lane.title });
}
