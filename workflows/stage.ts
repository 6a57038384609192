import type { Fate, Lane, Stage, Step } from "./contract.ts";
import { settle } from "./fate.ts";
import type { Run } from "./run.ts";
import { gotThrough } from "./streak.ts";

/** Moves a lane on by what its stage came to. */
export function take(run: Run, lane: Lane, step: Step): void {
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

export function enter(run: Run, lane: Lane, stage: Stage): void {
  // One that comes back from landing is opened again.
  if (lane.stage === "land") lane.claimedUntil = null;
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
