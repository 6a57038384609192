import { CancellationScope, continueAsNew, isCancellation, workflowInfo } from "@temporalio/workflow";
import { keepClaims } from "./claims.ts";
import type { Ending } from "./contract.ts";
import { endRun } from "./ending.ts";
import { keepBound, keepOrders } from "./orders.ts";
import { Run } from "./run.ts";
import { schedule } from "./schedule.ts";
import { keepPatience } from "./waits/patience.ts";

/** Short enough that a worker which has lost its cache replays it in about a second. */
const LONGEST_HISTORY = 2000;

/** One run. It takes no arguments: a first start, a continuation and a recovery all begin from the checkpoint. */
export async function drain(): Promise<Ending> {
  const run = await CancellationScope.nonCancellable(() => Run.restore());
  try {
    if (!run.state.ending) await work(run);
  } catch (error) {
    if (!isCancellation(error)) throw error;
    run.end("stop", "it was cancelled in Temporal");
  }
  return CancellationScope.nonCancellable(async () => {
    await run.account.evidence.written;
    if (run.state.ending) return endRun(run, run.state.ending);
    await run.checkpoint.save();
    return continueAsNew<typeof drain>();
  });
}

/** Launches outlive this: an ending kills them, and a continuation takes them over. */
function work(run: Run): Promise<void> {
  return run.together(
    [
      () => run.checkpoint.keep(),
      () => keepOrders(run),
      () => keepBound(run),
      () => keepPatience(run),
      () => keepClaims(run),
      () => run.account.serveProbes(),
      () => run.checks.resume(),
      () => run.target.watch(),
      () => run.landing.serve(),
      () => schedule(run),
    ],
    // The state holds no probe, so a continuation lets one finish, unless that takes as much history again.
    () => run.state.ending !== null || workflowInfo().historyLength > LONGEST_HISTORY * (run.account.probing ? 2 : 1),
  );
}
