import { statSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { isAlive, ProcessIdentity } from "../../activities/processes/identity.ts";
import { peekJson } from "../../activities/run/files.ts";
import { abcdHome } from "../../activities/run/home.ts";

const Server = z.object({
  address: z.string(),
  /** The Web UI's base URL, with no final slash. */
  ui: z.string(),
  process: ProcessIdentity,
  /** The inode of the database file that the process has open. */
  database: z.string(),
});
export type Server = z.infer<typeof Server>;

export function runningServer(): Server | undefined {
  const server = lastServer();
  return server && isHealthy(server) ? server : undefined;
}

export function lastServer(): Server | undefined {
  return peekJson(serverPath("server.json"), Server);
}

/** A server whose database was deleted or replaced still answers, but all that it accepts is lost. */
export function isHealthy(server: Server): boolean {
  return isAlive(server.process) && server.database === databaseInode();
}

export function databaseInode(): string | undefined {
  return statSync(databaseFile(), { bigint: true, throwIfNoEntry: false })?.ino.toString();
}

export function databaseFile(): string {
  return serverPath("database", "temporal.db");
}

export function serverPath(...parts: string[]): string {
  return path.join(abcdHome(), "server", ...parts);
}
