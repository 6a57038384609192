import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { identify, type ProcessIdentity } from "../activities/processes/identity.ts";
import { lockHolder } from "../activities/processes/lock.ts";
import { peekJson } from "../activities/run/files.ts";
import { type RunRef, runPath } from "../activities/run/folders.ts";

/** Carried by a worker's own git processes, so that the next worker can end those that a kill left. */
export const WORKER_MARKER = "ABCD_WORKER";

/** What a run's keeper says of itself. */
const Host = z.object({
  keeper: z.int(),
  /** `terminated`: in Temporal, by a person, so nothing brings the run back unasked. */
  phase: z.enum(["starting", "running", "terminated", "finished"]),
  /** Why the workflow cannot run just now. */
  fault: z.object({ kind: z.enum(["outage", "account"]), reason: z.string(), since: z.number() }).nullable(),
  /** The run's variables that this keeper lacks. */
  missing: z.array(z.string()),
});
export type Host = z.infer<typeof Host>;

export const hostFile = (run: RunRef): string => runPath(run, "host.json");
export const readHost = (run: RunRef): Host | undefined => peekJson(hostFile(run), Host);
export const logFile = (run: RunRef): string => runPath(run, "worker.log");
export const lockOf = ({ folder }: RunRef, holder: "keeper" | "worker"): string => path.join(folder, "locks", holder);

/** The run's keeper and worker, as far as they live. */
export function hostsOf(run: RunRef): ProcessIdentity[] {
  return [lockHolder(lockOf(run, "keeper")), lockHolder(lockOf(run, "worker"))].filter(
    (holder) => holder !== undefined,
  );
}

/** It names the repository, for the person who looks in the Web UI. Also the run's task queue. */
export const workflowIdOf = ({ folder, id }: RunRef): string => `drain-${path.basename(folder)}-${id}`;

/** One of the package's built files. */
export const built = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Starts a keeper that outlives this process and its terminal. With no `binary` it uses the person's own server. */
export function spawnKeeper(run: RunRef, binary: string | undefined): ProcessIdentity | undefined {
  const log = openSync(logFile(run), "a", 0o600);
  const keeper = spawn(process.execPath, [built("keeper.js"), run.folder, binary ?? ""], {
    cwd: run.folder,
    // ABCD_HOME may have been relative, and git's variables may be those of a hook that typed the command.
    env: { ...process.env, ABCD_HOME: path.dirname(path.dirname(run.folder)), ...UNSET },
    detached: true,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  keeper.unref();
  return keeper.pid === undefined ? undefined : identify(keeper.pid);
}

const UNSET = { [WORKER_MARKER]: undefined, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
