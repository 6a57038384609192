import type { Fate, Lane, Stage, Step } from "./contract.ts";
import { closeLane, settle } from "./fate.ts";
import { perform } from "./role.ts";
import type { Run } from "./run.ts";
import { gotThrough, machineIsSuspect } from "./streak.ts";
import { readyWorktree } from "./worktree.ts";

/** A lane that was readied longer ago than this, and has waited since for a place, is readied again. */
const STALE = 10_000;

/** Takes one issue from wherever its lane stands to its end. */
export async function workLane(run: Run, lane: Lane): Promise<void> {
  while (!lane.fate) {
    if (lane.stage !== "land") await run.places.join((turn) => develop(run, lane, turn));
    else if (lane.claimedUntil === null) await claim(run, lane);
    else take(run, lane, await run.landing.land(lane));
  }
  await closeLane(run, lane, lane.fate);
}

/** Implements, checks and reviews, in one of the run's places. It is claimed and readied before its turn comes. */
async function develop(run: Run, lane: Lane, turn: () => Promise<void>): Promise<void> {
  if (lane.claimedUntil === null) await claim(run, lane);
  let over = lane.fate !== null;
  const stages = async (): Promise<void> => {
    if (lane.readyAt === null) await readyWorktree(run, lane);
    await turn();
    if (!lane.begun) await begin(run, lane);
    while (!lane.fate && lane.stage !== "land") take(run, lane, await STAGES[lane.stage](run, lane));
    over = true;
  };
  if (!over) await run.together([stages], () => over || lane.claimedUntil === null);
}

const STAGES: Record<Exclude<Stage, "land">, (run: Run, lane: Lane) => Promise<Step>> = {
  implement: (run, lane) => perform(run, lane, "implementer"),
  review: (run, lane) => perform(run, lane, "reviewer"),
  async check(run, lane) {
    if (!lane.work) throw new Error(`${lane.issue} has no work to check`);
    const { head, base } = lane.work;
    const failure = await run.checks.failureOf(head, [lane.issue]);
    // A lane that fails only as its base does goes on, and lands once its tree passes.
    return (failure && (await run.target.judge(lane, failure, head, base))) ?? { is: "passed" };
  },
};

async function claim(run: Run, lane: Lane): Promise<void> {
  const { issue, slot } = lane;
  const head = lane.stage === "implement" ? null : (lane.work?.head.id ?? null);
  const claimed = await run.persist(issue, `Claim ${issue}`, (act) => act.claimIssue({ issue, slot, head }));
  if (claimed.is !== "claimed") return settle(run, lane, claimed);
  lane.claimedUntil = claimed.until;
  lane.launch = null;
  if (claimed.moved) enter(run, lane, "implement");
}

async function begin(run: Run, lane: Lane): Promise<void> {
  if (run.orders.stop || (machineIsSuspect(run) && !lane.trial))
    return settle(run, lane, { is: "dropped", reason: "it had not begun" });
  if (Date.now() - (lane.readyAt ?? 0) > STALE) await readyWorktree(run, lane);
  lane.begun = true;
  run.tell({ event: "opened", issue: lane.issue, title: lane.title });
}

function take(run: Run, lane: Lane, step: Step): void {
  const { check, review, fixRounds } = run.rules;
  const afterCheck = review ? "review" : "land";
  if (step.is === "implemented") {
    lane.work = { head: step.head, base: step.base };
    enter(run, lane, check ? "check" : afterCheck);
  } else if (step.is === "passed") enter(run, lane, lane.stage === "check" ? afterCheck : "land");
  else if (step.is !== "sent-back") settle(run, lane, step);
  else if (lane.rounds >= fixRounds) settle(run, lane, givenUp(lane, step));
  else {
    run.tell({ event: "rework", issue: lane.issue, cause: step.cause, round: ++lane.rounds });
    enter(run, lane, "implement");
  }
}

function enter(run: Run, lane: Lane, stage: Stage): void {
  Object.assign(lane, { stage, attempts: 0, outages: 0, continues: false });
  if (stage === "land") {
    // Its branch holds all, so the worktree is free for the next lane.
    Object.assign(lane, { slot: null, readyAt: null });
    gotThrough(run);
  }
  run.tell({ event: "stage", issue: lane.issue, stage });
}

function givenUp({ rounds }: Lane, { cause, reason }: Step & { is: "sent-back" }): Fate {
  const kind = cause === "conflict" ? "stuck" : "unachievable";
  return { is: "handed-back", kind, reason: `After ${rounds} fix rounds: ${reason}` };
}
