import { createHash } from "node:crypto";
import path from "node:path";
import { abcdHome } from "./home.ts";

export const checkoutsFolder = (): string => path.join(abcdHome(), "checkouts");

/** All that abcd keeps for one clone. Its worktrees share their branches, so they share this too. */
export function checkoutFolder(gitDir: string): string {
  const project = path.basename(gitDir) === ".git" ? path.dirname(gitDir) : gitDir;
  const name = path
    .basename(project)
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]+/g, "-")
    .slice(0, 40);
  return path.join(checkoutsFolder(), `${name}-${createHash("sha256").update(gitDir).digest("hex").slice(0, 8)}`);
}

/** Names a run's files. */
export interface RunRef {
  folder: string;
  id: string;
}

export const runPath = ({ folder, id }: RunRef, ...parts: string[]): string => path.join(folder, "runs", id, ...parts);

export const launchFolder = (run: RunRef, key: string): string => runPath(run, "launches", key);

/** Git names a worktree's own files after its folder, so the folder's name is unique in the clone. */
export const worktreePath = (run: { folder: string; copy: string }, slot: number): string =>
  path.join(run.folder, "worktrees", `abcd-${run.copy.slice(0, 6)}-${slot}`);

export const branchOf = (issue: string): string => `abcd/${issue}`;
