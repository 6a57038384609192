import { chmodSync, existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { makePrivateFolder } from "../../activities/run/home.ts";
import { logShowsDamage } from "./log.ts";
import { databaseFile, serverPath } from "./running.ts";

/** Leaves either a database that once served, or none. No server may be running. */
export function prepareDatabase(): void {
  const folder = path.dirname(databaseFile());
  if (existsSync(databaseFile()) && !existsSync(unfinishedMark())) {
    if (!logShowsDamage()) return;
    rmSync(serverPath("database-damaged"), { recursive: true, force: true });
    renameSync(folder, serverPath("database-damaged"));
  }
  // Temporal makes its tables only when the file is absent, so a first start cut short would fail for ever.
  // The write-ahead log of a deleted database goes too.
  rmSync(folder, { recursive: true, force: true });
  makePrivateFolder(folder);
  writeFileSync(unfinishedMark(), "", { mode: 0o600 });
}

export function isNewDatabase(): boolean {
  return existsSync(unfinishedMark());
}

export function finishDatabase(): void {
  const folder = path.dirname(databaseFile());
  for (const name of readdirSync(folder)) chmodSync(path.join(folder, name), 0o600);
  rmSync(unfinishedMark());
}

function unfinishedMark(): string {
  return `${databaseFile()}.unfinished`;
}
