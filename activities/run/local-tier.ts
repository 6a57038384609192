import { lstatSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { realFolder } from "../real-folder.ts";

/** Makes the checkout's untracked folder, and gives its path. */
export function localTier(root: string): string {
  const tier = realFolder(root, ".abcd/.work.local");
  const ignore = join(tier, ".gitignore");
  if (!lstatSync(ignore, { throwIfNoEntry: false })) writeFileSync(ignore, "*\n");
  return tier;
}
