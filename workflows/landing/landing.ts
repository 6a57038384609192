import type { Lane, Step } from "../contract.ts";
import type { Run } from "../run.ts";
import { MergeQueue } from "./merge-queue.ts";
import { PullRequests } from "./pull-requests.ts";

/** A way of landing. It keeps nothing of its own across a restart: lanes ask again. */
export interface Landing {
  /** Runs for as long as the run does. */
  serve(): Promise<void>;
  /** Comes to the lane's fate, or sends it back. */
  land(lane: Lane): Promise<Step>;
  /** How many more lanes it can take. */
  room(): number;
}

export function landingFor(run: Run): Landing {
  return run.rules.land === "merge" ? new MergeQueue(run) : new PullRequests(run);
}
