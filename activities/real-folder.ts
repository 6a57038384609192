import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "./refusal.ts";

/** Makes a folder inside a working tree and gives its path. Follows no link, since a commit can aim one anywhere. */
export function realFolder(root: string, folder: string): string {
  let path = root;
  for (const name of folder.split("/")) {
    path = join(path, name);
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (!found) mkdirSync(path, { recursive: true });
    else if (!found.isDirectory()) {
      const kind = found.isSymbolicLink() ? "a symbolic link" : "a file";
      throw new Refusal(`${path} is ${kind}, where abcd needs a real folder.`, "Remove it, or move it aside.");
    }
  }
  return path;
}
