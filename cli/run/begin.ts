import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { agentNamed } from "../../activities/agents/agents.ts";
import { holderId } from "../../activities/claims/identity.ts";
import { needsForge } from "../../activities/forge/forge.ts";
import { FORGE_VARIABLES } from "../../activities/forge/token.ts";
import { withLock } from "../../activities/processes/lock.ts";
import { readCheckpoint, writeCheckpoint } from "../../activities/run/checkpoint.ts";
import { type RunFile, readRunFile, writeRunFile } from "../../activities/run/run-file.ts";
import { initialState, type Lane } from "../../activities/run/state.ts";
import { usesOwnServer } from "../../worker/server/own-server.ts";
import type { Scope } from "../flags.ts";
import type { Ground } from "../plan/plan.ts";
import { dismissHosts, hostsGone } from "./host.ts";
import { isInProgress } from "./observe.ts";

const KEPT = 90 * 86_400_000;

/** Held while a checkout's runs are begun or its saved lanes changed. */
export const withStartLock = <T>(folder: string, action: () => Promise<T>): Promise<T> =>
  withLock(path.join(folder, "locks", "start"), action);

/** Records the person's yes. Where another command got there first, gives its run instead. */
export function begin(plan: Ground & Scope): Promise<{ run: RunFile; isNew: boolean }> {
  return withStartLock(plan.folder, async () => {
    const last = readRunFile(plan.folder);
    if (last && isInProgress(last)) return { run: last, isNew: false };
    if (last && !(await hostsGone(last, 5000))) await dismissHosts(last);
    const run = runFileOf({ ...plan, copy: last?.copy ?? plan.copy });
    writeCheckpoint(run, initialState(last ? savedLanes(last, run) : [], plan.until));
    writeRunFile(run);
    forgetOldRuns(run.folder);
    return { run, isNew: true };
  });
}

export function runFileOf(plan: Ground & Scope): RunFile {
  const { folder, root, gitDir, target, origin, copy, settings, max, only, skip, watch, command, until } = plan;
  const ownServer = usesOwnServer();
  const needed = [
    ...settings.env,
    ...agentNamed(settings.agent).variables(settings.billing),
    ...(needsForge(settings) ? FORGE_VARIABLES : []),
    ...(ownServer ? Object.keys(process.env).filter((name) => name.startsWith("TEMPORAL_")) : []),
  ];
  return {
    format: 1,
    id: `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-${randomBytes(2).toString("hex")}`,
    startedAt: Date.now(),
    holder: holderId(),
    ...{ folder, root, gitDir, target, origin, copy, settings, max, only, skip, watch, command, ownServer },
    variables: [...new Set(needed)].filter((name) => process.env[name]),
    orders: { until, stop: null, wokenAt: 0, retried: {} },
  };
}

/** One that went past review only because the last run had none goes back to it. */
function savedLanes(last: RunFile, next: RunFile): Lane[] {
  const isUnreviewed = ({ stage, pullRequest }: Lane): boolean =>
    next.settings.review && !last.settings.review && stage === "land" && !pullRequest;
  return readCheckpoint(last).saved.map((lane) => (isUnreviewed(lane) ? { ...lane, stage: "review" } : lane));
}

/** As long as Temporal keeps their histories. */
function forgetOldRuns(folder: string): void {
  const runs = path.join(folder, "runs");
  for (const name of existsSync(runs) ? readdirSync(runs) : []) {
    const run = path.join(runs, name);
    if (statSync(run).mtimeMs < Date.now() - KEPT) rmSync(run, { recursive: true, force: true });
  }
}
