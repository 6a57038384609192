import { setTimeout as sleep } from "node:timers/promises";
import { isAlive, signal } from "../../activities/processes/identity.ts";
import { Refusal } from "../../activities/refusal.ts";
import { currentOrders, giveOrders, isOver, type RunFile } from "../../activities/run/run-file.ts";
import { hostsOf, logFile, readHost, spawnKeeper } from "../../worker/host.ts";
import { usesOwnServer } from "../../worker/server/own-server.ts";
import { isInProgress } from "./observe.ts";

const STARTING = 60_000;
/** A keeper may be killed before it has a worker to bring it back. */
const TRIES = 3;

/** Sees that the run has a keeper, and returns once that has the workflow running or says why it cannot. */
export async function host(run: RunFile): Promise<void> {
  // A keeper started at login lacks variables that this shell may have.
  if (readHost(run)?.missing.some((name) => process.env[name])) {
    await dismissHosts(run);
    await giveOrders(run, () => ({ wokenAt: Date.now() }));
  }
  if (readHost(run)?.phase === "terminated") await hostsGone(run, 5000);
  for (let tries = 0; hostsOf(run).length === 0 && isInProgress(run); tries++) {
    if (tries === TRIES) throw new Error(`The run's worker did not start. See ${logFile(run)}`);
    const stale = readHost(run)?.keeper;
    const keeper = spawnKeeper(run, await serverBinary(run));
    const reported = (): boolean => (readHost(run)?.keeper ?? stale) !== stale;
    await until(() => reported() || (!(keeper && isAlive(keeper)) && hostsOf(run).length === 0), STARTING);
    if (reported()) return;
  }
}

/** Undefined for a server of the person's own. A run that only has to end can do that on the managed one. */
async function serverBinary(run: RunFile): Promise<string | undefined> {
  if (run.ownServer && (usesOwnServer() || !isOver(currentOrders(run)))) return undefined;
  return managedBinary();
}

export async function managedBinary(): Promise<string> {
  const { temporalBinary } = await import("../../worker/server/binary.ts");
  return temporalBinary((line) => console.error(line));
}

/** Gives an ended run's keeper time to leave. */
export const hostsGone = (run: RunFile, patience: number): Promise<boolean> =>
  until(() => hostsOf(run).length === 0, patience);

/** Launches are untouched: the next worker takes them over. */
export async function dismissHosts(run: RunFile): Promise<void> {
  await until(() => {
    const hosts = hostsOf(run);
    for (const name of ["SIGSTOP", "SIGKILL"] as const) for (const process of hosts) signal(process, name);
    return hosts.length === 0;
  }, STARTING);
}

export function refuseInsideLaunch(): void {
  if (process.env.ABCD_LAUNCH || process.env.ABCD_ROLE) {
    throw new Refusal(
      "A drain cannot be started or extended from inside one of its own launches.",
      "Type the command in your own terminal.",
    );
  }
}

async function until(condition: () => boolean, patience: number): Promise<boolean> {
  const end = Date.now() + patience;
  while (!condition()) {
    if (Date.now() > end) return false;
    await sleep(20);
  }
  return true;
}
