import { condition } from "@temporalio/workflow";
import type { Wait } from "../contract.ts";
import type { Run } from "../run.ts";
import { givesUpAt } from "./policy.ts";

/** With no bound, ends the run when any wait has had its patience. */
export async function keepPatience(run: Run): Promise<void> {
  const endOf = (wait: Wait): number => givesUpAt(wait, run.rules.waits.patience, run.orders.sleeps);
  const first = (): number => (run.bounded ? Infinity : Math.min(...Object.values(run.state.waits).map(endOf)));
  while (true) {
    await condition(() => first() < Infinity);
    const at = first();
    if (!(await run.sleepUntil(at, "The patience of a run with no bound", () => first() !== at))) continue;
    // The machine may have slept, or the person set a bound.
    await run.readOrders();
    const wait = Object.values(run.state.waits).find((wait) => !run.bounded && endOf(wait) <= Date.now());
    if (wait)
      return run.end(
        wait.kind,
        wait.reason + (wait.resetsAt ? `; it resets at ${new Date(wait.resetsAt).toISOString()}` : ""),
      );
  }
}
