import { lstatSync, mkdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "./refusal.ts";

/**
 * Makes a folder inside a working tree and gives its path. Follows no link, since a commit can aim one anywhere:
 * a link or file in the way is refused, or with `replace` removed.
 */
export function realFolder(root: string, folder: string, { replace = false } = {}): string {
  let path = root;
  for (const name of folder.split("/")) {
    path = join(path, name);
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (found?.isDirectory()) continue;
    if (found && !replace) {
      const kind = found.isSymbolicLink() ? "a symbolic link" : "a file";
      throw new Refusal(`${path} is ${kind}, where abcd needs a real folder.`, "Remove it, or move it aside.");
    }
    if (found) unlinkSync(path);
    mkdirSync(path, { recursive: true });
  }
  return path;
}
