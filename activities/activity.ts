import { ApplicationFailure, Context as Temporal } from "@temporalio/activity";
import type * as z from "zod";
import type { Context } from "./context.ts";
import { Obstacle } from "./obstacle.ts";
import { oneLine } from "./text.ts";

const HEARTBEAT = 5000;

export type Activity<Input, Output> = (context: Context) => (input: Input) => Promise<Output>;

/**
 * Anyone on the machine can reach Temporal, so input is parsed down to ids and small facts. A failure is not retried
 * here: the workflow waits it out, on screen.
 */
export function activity<Input, Output>(
  schema: z.ZodType<Input>,
  act: (context: Context, input: Input, abort: AbortSignal) => Output | Promise<Output>,
): Activity<Input, Output> {
  return (context) => async (input) => {
    const temporal = Temporal.current();
    const heartbeat = setInterval(() => temporal.heartbeat(), HEARTBEAT);
    try {
      const { workflowExecution, taskQueue } = temporal.info;
      if (workflowExecution?.workflowId !== taskQueue) throw new Error("only the run's own workflow may ask for this");
      return await act(context, schema.parse(input), temporal.cancellationSignal);
    } catch (error) {
      temporal.cancellationSignal.throwIfAborted();
      const { kind, resetsAt } = error instanceof Obstacle ? error : { kind: "outage", resetsAt: null };
      if (!(error instanceof Obstacle)) console.error(oneLine((error as Error).stack ?? "", 2000));
      throw ApplicationFailure.nonRetryable(oneLine((error as Error).message, 400), kind, resetsAt);
    } finally {
      clearInterval(heartbeat);
    }
  };
}
