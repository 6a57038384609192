import { statfsSync } from "node:fs";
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
