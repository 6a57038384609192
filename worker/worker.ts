// Hosts one run's workflow and activities. If it exits, its keeper starts another; if the keeper does, it starts one.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Client, TerminatedFailure, WorkflowFailedError, type WorkflowHandle } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { type Context, contextOf } from "../activities/context.ts";
import { createActivities } from "../activities/index.ts";
import { withLock } from "../activities/processes/lock.ts";
import { hasEnded, readCheckpoint } from "../activities/run/checkpoint.ts";
import { currentOrders, isOver, missingVariables, readRunFile } from "../activities/run/run-file.ts";
import { oneLine } from "../activities/text.ts";
import { built, lockOf, readHost, spawnKeeper, workflowIdOf } from "./host.ts";
import { leaveCleanly, mendAfterKill } from "./mend.ts";
import { type Report, Serve } from "./messages.ts";
import { Pulse } from "./pulse.ts";
import { connectionSettings } from "./server/connection.ts";
import { takeUp } from "./take-up.ts";

Error.stackTraceLimit = 10;
const [folder = "", binary] = process.argv.slice(2);
const run = readRunFile(folder);
if (!run) throw new Error(`${folder} holds no run`);

const told = once(process, "message");
const replaceKeeper = (): never => {
  spawnKeeper(run, binary || undefined);
  process.exit(1);
};
if (!process.connected) replaceKeeper();
process.once("disconnect", replaceKeeper);

try {
  await withLock(lockOf(run, "worker"), () => host(contextOf(run)));
  await report({ is: hasEnded(readCheckpoint(run)) ? "finished" : "terminated" });
} catch (error) {
  console.error(new Date().toISOString(), error);
  await report({ is: "fault", reason: oneLine((error as Error).message) });
  process.exit(1);
}

async function host(context: Context): Promise<void> {
  const { run } = context;
  await mendAfterKill(context);
  if (!hasEnded(readCheckpoint(run))) {
    const pulse = new Pulse(context);
    await Promise.race([serve(context, pulse), pulse.overdue]).catch((error) => {
      // A run that is over does not wait for a server that the last worker could not reach either.
      if (!isOver(currentOrders(run)) || !readHost(run)?.fault) throw error;
    });
  }
  // Whatever kept the workflow from its own ending, no agent may outlive the run.
  if (!hasEnded(readCheckpoint(run))) await context.worktrees.saveAll();
  await leaveCleanly(run);
}

async function serve(context: Context, pulse: Pulse): Promise<void> {
  const { address, fault } = Serve.parse((await told)[0]);
  if (fault) throw new Error(fault);
  const missing = missingVariables(context.run).filter((name) => name.startsWith("TEMPORAL_"));
  if (!address && missing.length > 0) {
    const reason = `the run began with ${missing.join(", ")} set, and no value is ever stored; set it and type: abcd resume`;
    await report({ is: "fault", kind: "account", reason });
    return pulse.overdue;
  }
  // The run must not end because this process was told to: its keeper starts another, or the machine is going down.
  Runtime.install({ logger: new DefaultLogger("ERROR"), shutdownSignals: [] });
  const { options, namespace } = connectionSettings(address);
  const connection = await NativeConnection.connect(options);
  const code = readFileSync(built("workflows.js"), "utf8");
  const [worker, workflow] = await Promise.all([
    Worker.create({
      connection,
      namespace,
      taskQueue: workflowIdOf(context.run),
      workflowBundle: { code },
      activities: createActivities(context),
      // A workflow that breaks is started again from the checkpoint, rather than left stuck.
      workflowFailureErrorTypes: { "*": ["Error", "NondeterminismError"] },
      stickyQueueScheduleToStartTimeout: "1s",
      maxHeartbeatThrottleInterval: "5s",
      maxConcurrentActivityTaskExecutions: 500,
    }),
    takeUp(new Client({ connection, namespace }), context.run, code),
  ]);
  pulse.signal(workflow);
  await report({ is: "running" });
  await Promise.race([worker.run(), endOf(workflow)]);
  // No activity may start a launch behind the clearing up.
  worker.shutdown();
}

async function endOf(workflow: WorkflowHandle): Promise<void> {
  try {
    await workflow.result();
  } catch (error) {
    if (!(error instanceof WorkflowFailedError && error.cause instanceof TerminatedFailure)) throw error;
  }
}

function report(message: Report): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}
