import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

/** Tests and tools such as Go leave read-only folders, from which only root could delete. No link is followed. */
export function makeRemovable(folder: string): void {
  spawnSync("chmod", ["-R", "u+rwX", folder], { stdio: "ignore" });
}

/** For a folder in which `setup`, `check` or an agent has written. */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    makeRemovable(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
