import { condition, defineSignal, setHandler } from "@temporalio/workflow";
import type { Run } from "./run.ts";

/** Anyone on the machine can signal, so a signal carries nothing: it means "read the run's file again". */
export async function keepOrders(run: Run): Promise<never> {
  let signalled = false;
  setHandler(defineSignal("reread"), () => {
    signalled = true;
  });
  while (true) {
    await condition(() => signalled);
    signalled = false;
    await run.readOrders();
  }
}

export async function keepBound(run: Run): Promise<never> {
  while (true) {
    await condition(() => run.bounded && !run.state.ending);
    const { until } = run.orders;
    if (await run.sleepUntil(until ?? 0, "The bound", () => run.orders.until !== until)) await run.readOrders();
  }
}

/** Acts on orders that have just been read. */
export function heed(run: Run): void {
  const { state } = run;
  const { until, stop, wokenAt, retried } = run.orders;
  if (until !== state.heeded.until) run.tell({ event: "bound", until });
  // A first bound changes how every wait looks.
  if (wokenAt !== state.heeded.wokenAt || (until !== null && state.heeded.until === null)) run.waits.wake();
  state.heeded = { until, wokenAt };
  state.handedBack = state.handedBack.filter(({ issue, at }) => at > (retried[issue] ?? 0));
  run.changes += 1;
  run.checkpoint.touch();
  if (stop === "now") run.end("stop");
  if (until !== null && Date.now() >= until) run.end("until");
}
