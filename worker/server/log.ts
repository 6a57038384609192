import { constants, existsSync, openSync, readFileSync, statSync, truncateSync } from "node:fs";
import { serverPath } from "./running.ts";

const MAX_BYTES = 2 ** 20;
/** SQLite's words for a file that is broken or has another schema. A full disk or a busy port reads otherwise. */
const DAMAGE =
  /disk image is malformed|malformed database schema|file is not a database|logic error: no such (table|column)/;

/** Empties the log and opens it for appending, so that it can be trimmed under a running server. */
export function openLog(): number {
  const { O_WRONLY, O_CREAT, O_TRUNC, O_APPEND } = constants;
  return openSync(logFile(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0o600);
}

export function readLog(): string {
  return existsSync(logFile()) ? readFileSync(logFile(), "utf8") : "";
}

export function logShowsDamage(): boolean {
  return DAMAGE.test(readLog());
}

export function trimLog(): void {
  if ((statSync(logFile(), { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) truncateSync(logFile());
}

export function logFile(): string {
  return serverPath("server.log");
}
