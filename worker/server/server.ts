import { existsSync, readdirSync, rmSync } from "node:fs";
import { isAlive, ownIdentity, ProcessIdentity, signal } from "../../activities/processes/identity.ts";
import { withLock } from "../../activities/processes/lock.ts";
import { peekJson, writeJson } from "../../activities/run/files.ts";
import { logShowsDamage, trimLog } from "./log.ts";
import { runningServer, type Server, serverPath } from "./running.ts";
import { startServer, stopServer } from "./start.ts";

let logWatch: NodeJS.Timeout | undefined;

/** Registers this process as a user of this home's server, and starts the server unless a healthy one runs. */
export function useServer(binary: string): Promise<Server> {
  return withLock(serverPath("lock"), async () => {
    writeJson(userFile(), ownIdentity());
    const server = runningServer() ?? (await startServer(binary));
    clearInterval(logWatch);
    logWatch = setInterval(tendLog, 5000, server).unref();
    return server;
  });
}

/** Unregisters this process, and stops the server when no live user is left. */
export async function leaveServer(): Promise<void> {
  clearInterval(logWatch);
  rmSync(userFile(), { force: true });
  try {
    await withLock(serverPath("lock"), stopIfUnused);
  } catch (error) {
    // A full disk has no room for the lock, and is no reason to leave a server behind.
    if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    await stopIfUnused();
  }
}

async function stopIfUnused(): Promise<void> {
  const users = serverPath("users");
  for (const name of existsSync(users) ? readdirSync(users) : []) {
    const user = peekJson(serverPath("users", name), ProcessIdentity);
    if (user && isAlive(user)) return;
    rmSync(serverPath("users", name), { force: true });
  }
  await stopServer();
}

function userFile(): string {
  return serverPath("users", `${process.pid}.json`);
}

/** A server that meets damage keeps running and fails every call. Its next start sets the database aside. */
function tendLog(server: Server): void {
  if (logShowsDamage()) signal(server.process, "SIGKILL");
  else trimLog();
}
