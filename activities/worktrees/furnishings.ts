import { createHash } from "node:crypto";
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { nulSeparated } from "../git/git.ts";
import { realFolder } from "../real-folder.ts";

/** A new folder with this many files is wholly setup's, as node_modules is. In a smaller one an agent may add files. */
const FILLED = 20;

/** What `setup` and `copy` did to a worktree. It is never committed, and what they made stays for the next lane. */
export const Furnishings = z.object({
  made: z.array(z.string()),
  /** Tracked files that they changed, each with a digest of what they left. */
  changed: z.record(z.string(), z.string()),
});
export type Furnishings = z.infer<typeof Furnishings>;

export function copyFiles(root: string, worktree: string, files: string[]): void {
  for (const file of files.filter((file) => existsSync(path.join(root, file)))) {
    const copy = path.join(realFolder(worktree, path.dirname(file), { replace: true }), path.basename(file));
    rmSync(copy, { recursive: true, force: true });
    cpSync(path.join(root, file), copy, { recursive: true, dereference: true });
  }
}

/** For a worktree in which nothing else differs from its commit. */
export async function findFurnishings(
  worktree: string,
  git: (args: string[]) => Promise<string>,
): Promise<Furnishings> {
  const listed = nulSeparated(await git(["ls-files", "-z", "-t", "--others", "--directory", "--modified"]));
  const tagged = (tag: string): string[] => listed.filter((line) => line[0] === tag).map((line) => line.slice(2));
  return {
    made: tagged("?").flatMap((entry) => (entry.endsWith("/") && filesIn(worktree, entry, [])) || entry),
    changed: Object.fromEntries(tagged("C").map((file) => [file, digest(worktree, file)])),
  };
}

export function isUntouched({ changed }: Furnishings, worktree: string, file: string): boolean {
  return Object.hasOwn(changed, file) && changed[file] === digest(worktree, file);
}

/** An agent CLI's sandbox makes empty files of these names to mount over, and a kill leaves them behind. */
const PLACEHOLDER =
  /^\.(bash(rc|_profile)|z(shrc|profile)|profile|git(config|modules)|ripgreprc|mcp\.json|vscode|idea|codex|agents|claude(\/.*)?)$/;

export const isPlaceholder = (worktree: string, file: string): boolean =>
  PLACEHOLDER.test(file) && lstatSync(path.join(worktree, file), { throwIfNoEntry: false })?.size === 0;

export function excluding({ made }: Furnishings): string[] {
  return made.map((file) => `--exclude=/${file.replace(/[\\*?[ ]/g, "\\$&")}`);
}

/** Undefined as soon as there are too many. */
function filesIn(worktree: string, folder: string, found: string[]): string[] | undefined {
  for (const entry of readdirSync(path.join(worktree, folder), { withFileTypes: true })) {
    if (!entry.isDirectory()) found.push(folder + entry.name);
    else if (!filesIn(worktree, `${folder}${entry.name}/`, found)) return undefined;
    if (found.length >= FILLED) return undefined;
  }
  return found;
}

function digest(worktree: string, file: string): string {
  const place = path.join(worktree, file);
  const isFile = lstatSync(place, { throwIfNoEntry: false })?.isFile();
  return isFile ? createHash("sha256").update(readFileSync(place)).digest("hex") : "";
}
