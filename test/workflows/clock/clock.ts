import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Context } from "@temporalio/activity";
import { Client } from "@temporalio/client";
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { globalHandlers } from "@temporalio/worker/lib/workflow/vm-shared";
import { temporalBinary } from "../../../worker/server/binary.ts";
import { connectionSettings } from "../../../worker/server/connection.ts";
import { leaveServer, useServer } from "../../../worker/server/server.ts";
import { SCRIPT } from "./activities.ts";
import { type Scenario, World } from "./world.ts";

export type Clock = Awaited<ReturnType<typeof startClock>>;

/** The real workflow on a real server, in a home of its own, under the virtual clock. One to a process. */
export async function startClock() {
  const binary = await temporalBinary(console.log);
  const home = mkdtempSync(path.join(tmpdir(), "abcd-clock-"));
  process.env.ABCD_HOME = home;
  const logger = new DefaultLogger("ERROR");
  Runtime.install({ logger, shutdownSignals: [] });
  const [{ address }, workflowBundle] = await Promise.all([
    useServer(binary),
    bundleWorkflowCode({
      workflowsPath: path.join(import.meta.dirname, "../../../workflows/index.ts"),
      workflowInterceptorModules: [path.join(import.meta.dirname, "interceptor.ts")],
      logger,
    }),
  ]);
  const connection = await NativeConnection.connect(connectionSettings(address).options);
  const client = new Client({ connection });
  const runs = new Map<string, { world: World; rung: number }>();
  const here = () => Context.current().info.workflowExecution.workflowId;
  const nextEvent = ({ world, rung }) => world.scenario.events?.[rung];

  const activities = {
    async clockStart() {
      const { now, scenario } = runs.get(here()).world;
      return { now, queueEvery: scenario.queueEvery ?? 25 };
    },
    clockAlarm: async () => nextEvent(runs.get(here()))?.at ?? null,
    async clockRing(_, now) {
      const run = runs.get(here());
      run.world.advance(now);
      nextEvent(run).act(run.world);
      await client.workflow.getHandle(here()).signal("reread", ++run.rung);
      return { now: run.world.now, signal: run.rung };
    },
  };
  for (const [name, act] of Object.entries(SCRIPT)) {
    activities[name] = async (input, now) => {
      const { world } = runs.get(here());
      world.advance(now);
      return act(world, input);
    };
  }
  const worker = await Worker.create({
    connection,
    taskQueue: "clock",
    workflowBundle,
    activities,
    // In this thread, where the hook below can be reached, and with no time limit that a busy machine could meet.
    debugMode: true,
    workflowFailureErrorTypes: { "*": ["Error", "NondeterminismError"] },
  });
  // For its stack-trace query the SDK takes a trace of every promise, which would be most of a simulation's time.
  globalHandlers.stopPromiseHook();
  const running = worker.run();

  return {
    /** Runs a scenario to the run's end. `histories` gives one for each continuation, the first first. */
    async simulate(scenario: Scenario) {
      const workflowId = randomUUID();
      const world = new World(scenario);
      runs.set(workflowId, { world, rung: 0 });
      const handle = await client.workflow.start("drain", { workflowId, taskQueue: "clock" });
      const ended = await handle.result();
      const histories = async (runId = handle.firstExecutionRunId) => {
        const history = await client.workflow.getHandle(workflowId, runId).fetchHistory();
        const next = history.events.at(-1).workflowExecutionContinuedAsNewEventAttributes?.newExecutionRunId;
        return [history, ...(next ? await histories(next) : [])];
      };
      return { ended, world, histories };
    },
    replay: (history) => Worker.runReplayHistory({ workflowBundle, debugMode: true }, history),
    async stop() {
      worker.shutdown();
      await running;
      await connection.close();
      await leaveServer();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
