import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { closeSync, realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { identify, isAlive, type ProcessIdentity } from "../../activities/processes/identity.ts";
import { endProcesses } from "../../activities/processes/sweep.ts";
import { writeJson } from "../../activities/run/files.ts";
import { abcdHome } from "../../activities/run/home.ts";
import { finishDatabase, isNewDatabase, prepareDatabase } from "./database.ts";
import { SERVER_FLAGS } from "./flags.ts";
import { logFile, logShowsDamage, openLog, readLog } from "./log.ts";
import { hasNamespace, setRetention } from "./namespaces.ts";
import { freePort } from "./ports.ts";
import { databaseFile, databaseInode, lastServer, type Server, serverPath } from "./running.ts";

const MARKER = "ABCD_SERVER_OF";
const RETENTION_DAYS = 90;
const ATTEMPTS = 4;
/** Counted in looks, about a minute's worth, so that sleeping through a start does not fail it. */
const MAX_LOOKS = 4000;

/** Replaces whatever is left of this home's server. The caller holds the server's lock. */
export async function startServer(binary: string): Promise<Server> {
  await stopServer();
  for (let attempt = 1; ; attempt += 1) {
    const server = await attemptStart(binary).catch(async (error) => {
      await stopServer();
      throw error;
    });
    if (server) return server;
    await stopServer();
    const log = readLog().trim();
    const mendable = log === "" || log.includes("address already in use") || logShowsDamage();
    if (!mendable || attempt === ATTEMPTS) {
      throw new Error(`Temporal's server did not start (its log is ${logFile()}):\n${log.slice(-600)}`);
    }
  }
}

/** The marker also finds a server whose starter was killed before recording it. */
export function stopServer(): Promise<void> {
  // Left to itself the server lingers for a second, and its database is safe against a kill at any instant.
  return endProcesses({ leader: undefined, marker: `${MARKER}=${homeName()}`, grace: 100 });
}

async function attemptStart(binary: string): Promise<Server | undefined> {
  prepareDatabase();
  const last = lastServer();
  const port = await freePort(portOf(last?.address));
  const uiPort = await freePort(portOf(last?.ui));
  const address = `127.0.0.1:${port}`;
  const started = await spawnServer(binary, port, uiPort);
  if (!started || !(await becomesReady(started, address))) return undefined;
  if (isNewDatabase()) finishDatabase();
  const server = { address, ui: `http://127.0.0.1:${uiPort}`, process: started, database: databaseInode() ?? "gone" };
  writeJson(serverPath("server.json"), server);
  return server;
}

async function spawnServer(binary: string, port: number, uiPort: number): Promise<ProcessIdentity | undefined> {
  const args = [
    ...["server", "start-dev", "--ip=127.0.0.1", `--port=${port}`, `--ui-port=${uiPort}`],
    ...[`--db-filename=${databaseFile()}`, `--namespace=${homeName()}`, "--log-level=error", ...SERVER_FLAGS],
  ];
  // With a HOME of its own it reads none of the person's Temporal profiles. PATH is for a binary that is a wrapper.
  const env = { [MARKER]: homeName(), HOME: serverPath(), PATH: process.env.PATH };
  const log = openLog();
  try {
    const child = spawn(binary, args, { cwd: "/", env, detached: true, stdio: ["ignore", log, log] });
    child.unref();
    await once(child, "spawn");
    return child.pid === undefined ? undefined : identify(child.pid);
  } finally {
    closeSync(log);
  }
}

async function becomesReady(server: ProcessIdentity, address: string): Promise<boolean> {
  for (let look = 0; look < MAX_LOOKS && isAlive(server); look += 1) {
    // Only this home's server has this namespace, so one that won a race for the port is not taken for ours.
    if (await hasNamespace(address, homeName())) {
      if (!isNewDatabase() || (await setRetention(address, "default", RETENTION_DAYS))) return true;
    }
    if (logShowsDamage()) return false;
    await sleep(15);
  }
  return false;
}

/** The same however the home's path is spelt. */
function homeName(): string {
  return `abcd-home-${createHash("sha256").update(realpathSync(abcdHome())).digest("hex").slice(0, 16)}`;
}

function portOf(address: string | undefined): number {
  return Number(address?.split(":").at(-1));
}
