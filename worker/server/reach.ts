import { DefaultLogger, NativeConnection, Runtime } from "@temporalio/worker";
import { Refusal } from "../../activities/refusal.ts";
import { oneLine } from "../../activities/text.ts";
import { connectionSettings } from "./connection.ts";

/** Whether the server that Temporal's variables name answers, and has the namespace. */
export async function ownServerProblems(): Promise<string[]> {
  try {
    const { options, namespace } = connectionSettings(undefined);
    Runtime.install({ logger: new DefaultLogger("ERROR", () => {}), shutdownSignals: [] });
    const connection = await NativeConnection.connect(options);
    await connection.workflowService.describeNamespace({ namespace }).finally(() => connection.close());
    return [];
  } catch (error) {
    if (error instanceof Refusal) return [error.message];
    const mend = "Start it, or unset TEMPORAL_ADDRESS to use the server that abcd manages.";
    return [`Your Temporal server cannot be used: ${oneLine((error as Error).message)}\n  ${mend}`];
  }
}
