import { findCheckout } from "../../activities/git/checkout.ts";
import { Refusal } from "../../activities/refusal.ts";
import { hasEnded, readCheckpoint } from "../../activities/run/checkpoint.ts";
import { fullDisk } from "../../activities/run/disk.ts";
import { checkoutFolder } from "../../activities/run/folders.ts";
import { type RunFile, readRunFile } from "../../activities/run/run-file.ts";
import type { State, Wait } from "../../activities/run/state.ts";
import { hostsOf, readHost, workflowIdOf } from "../../worker/host.ts";
import { runningServer } from "../../worker/server/running.ts";

/** A run as its files show it, so it can be seen with the server down. */
export interface Observed {
  run: RunFile;
  state: State;
  condition: "working" | "waiting" | "interrupted" | "ended";
  waits: (Omit<Wait, "looks"> & { owner: string })[];
  ui: string | null;
}

/** The present or last run of the checkout that the command was typed in. */
export const runHere = (): RunFile | undefined => readRunFile(checkoutFolder(findCheckout().gitDir));

export const isInProgress = (run: RunFile): boolean => !hasEnded(readCheckpoint(run));

export const isGoing = ({ condition }: Observed): boolean => condition === "working" || condition === "waiting";

export function lastRun(): RunFile {
  const run = runHere();
  if (!run) throw new Refusal("No run has been started in this checkout.", "Start one: abcd drain");
  return run;
}

export function runInProgress(): RunFile {
  const run = runHere();
  if (!run || !isInProgress(run)) throw new Refusal("No run is in progress in this checkout.", "Start one: abcd drain");
  return run;
}

export function observe(started: RunFile): Observed {
  const current = readRunFile(started.folder);
  const run = current?.id === started.id ? current : started;
  const hosted = hostsOf(run).length > 0;
  const state = readCheckpoint(run);
  state.handedBack = state.handedBack.filter(({ issue, at }) => at > (run.orders.retried[issue] ?? 0));
  const stall = hosted && !hasEnded(state) ? stallOf(run) : undefined;
  const waits = [
    ...(stall ? [stall] : []),
    ...Object.entries(state.waits).map(([owner, wait]) => ({ owner, ...wait })),
  ];
  const hindered = (holder: { launch: unknown }, owner: string): boolean => !holder.launch || owner in state.waits;
  const idle =
    state.lanes.every((lane) => hindered(lane, lane.issue)) &&
    state.checks.every((check) => hindered(check, `check-${check.slot}`));
  const condition = hasEnded(state)
    ? "ended"
    : !hosted
      ? "interrupted"
      : waits.length > 0 && (idle || stall)
        ? "waiting"
        : "working";
  // One cause can hold up several lanes, and is shown once.
  const distinct = waits.filter((wait) => wait === waits.find(({ reason }) => reason === wait.reason));
  return { run, state, condition, waits: distinct, ui: uiOf(run) };
}

export function uiOf(run: RunFile): string | null {
  const server = run.ownServer ? undefined : runningServer();
  return server ? `${server.ui}/namespaces/default/workflows/${workflowIdOf(run)}` : null;
}

/** Why the workflow itself cannot move, and so cannot say what it waits for. */
function stallOf(run: RunFile): Observed["waits"][number] | undefined {
  const full = fullDisk(run.folder);
  const fault = full ? { kind: "outage" as const, reason: full, since: Date.now() } : readHost(run)?.fault;
  return fault ? { owner: "host", ...fault, resetsAt: null, nextLook: Date.now() } : undefined;
}
