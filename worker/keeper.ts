// Keeps one run's worker, and the server that it needs, alive until the run ends. Small, so that it rarely dies itself.
import { type ChildProcess, fork } from "node:child_process";
import { statSync, truncateSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { signal } from "../activities/processes/identity.ts";
import { lockHolder, tryLock } from "../activities/processes/lock.ts";
import { giveUpRoom, setAsideRoom } from "../activities/run/disk.ts";
import { writeJson } from "../activities/run/files.ts";
import { missingVariables, type RunFile, readRunFile } from "../activities/run/run-file.ts";
import { removeFolder } from "../activities/worktrees/removal.ts";
import { built, type Host, hostFile, lockOf, logFile } from "./host.ts";
import { keepAwake } from "./keep-awake.ts";
import { Report } from "./messages.ts";
import { isHealthy } from "./server/running.ts";
import { leaveServer, useServer } from "./server/server.ts";

const WATCH = 500;
const LONGEST_PAUSE = 10_000;
/** The SDK takes a stack trace of every promise in a workflow. The worker asks for its own traces back. */
const WORKER_FLAGS = ["--stack-trace-limit=0"];
const LONGEST_LOG = 8 * 2 ** 20;

const [folder = "", binary = ""] = process.argv.slice(2);
const run = readRunFile(folder);
if (run && tryLock(lockOf(run, "keeper"))) await keep(run);
process.exit();

async function keep(run: RunFile): Promise<void> {
  const host: Host = { keeper: process.pid, phase: "starting", fault: null, missing: missingVariables(run) };
  const hear = (report: Report): void => {
    if (report.is !== "fault") Object.assign(host, { phase: report.is, fault: null });
    else host.fault = { kind: report.kind ?? "outage", reason: report.reason, since: host.fault?.since ?? Date.now() };
    try {
      writeJson(hostFile(run), host);
    } catch {
      // On a full disk `abcd status` says so itself.
    }
  };
  setAsideRoom(folder);
  const letSleep = run.settings.keepAwake ? keepAwake() : undefined;
  const orphan = lockHolder(lockOf(run, "worker"));
  if (orphan) signal(orphan, "SIGKILL");

  let last = await serve(run, hear);
  for (let failures = 0; !last; last = await serve(run, hear)) {
    failures = host.fault ? failures + 1 : 0;
    if (statSync(logFile(run)).size > LONGEST_LOG) truncateSync(logFile(run));
    await sleep(Math.min(100 * 2 ** failures, LONGEST_PAUSE));
  }
  letSleep?.();
  giveUpRoom(folder);
  if (binary) await leaveServer();
  removeFolder(path.join(folder, "trash"));
  // It stayed until now so that a keeper killed while clearing up would still be replaced.
  last.kill("SIGKILL");
}

/** Runs one worker, and gives it back if it saw the run to its end. A worker never outlives its server. */
async function serve(run: RunFile, hear: (report: Report) => void): Promise<ChildProcess | undefined> {
  const worker = fork(built("worker.js"), [run.folder, binary], { execArgv: WORKER_FLAGS });
  worker.on("error", () => {});
  const over = new Promise<ChildProcess | undefined>((resolve) => {
    worker.once("close", () => resolve(undefined));
    worker.on("message", (message) => {
      const report = Report.parse(message);
      hear(report);
      if (report.is === "finished" || report.is === "terminated") resolve(worker);
    });
  });
  let watch: NodeJS.Timeout | undefined;
  try {
    const server = binary ? await useServer(binary) : undefined;
    worker.send({ address: server?.address }, () => {});
    watch = setInterval(() => server && !isHealthy(server) && worker.kill("SIGKILL"), WATCH);
  } catch (error) {
    worker.send({ fault: (error as Error).message }, () => {});
  }
  return over.finally(() => clearInterval(watch));
}
