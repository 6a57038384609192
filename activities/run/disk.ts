import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Obstacle } from "../obstacle.ts";

/** Below this a failure is more likely the disk's than the work's, and what is left is kept for saving it. */
const RESERVE = 32 * 2 ** 20;

export function fullDisk(...folders: string[]): string | undefined {
  const full = folders.find((folder) => {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize < RESERVE;
  });
  return full && `the disk that holds ${full} is full`;
}

export function requireSpace(...folders: string[]): void {
  const reason = fullDisk(...folders);
  if (reason) throw new Obstacle("outage", reason);
}

/** So that an order to stop can be written on a full disk. Random, because zeros may take no room. */
export function setAsideRoom(folder: string): void {
  if (!fullDisk(folder)) writeFileSync(path.join(folder, "spare"), randomBytes(2 * 2 ** 20));
}

export function giveUpRoom(folder: string): void {
  rmSync(path.join(folder, "spare"), { force: true });
}
