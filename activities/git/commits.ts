import type { Commit } from "../run/state.ts";
import { git, gitError, nulSeparated, tryGit } from "./git.ts";
import { revParse } from "./objects.ts";

export async function commitOf(root: string, id: string): Promise<Commit> {
  const tree = await revParse(root, `${id}^{tree}`);
  if (!tree) throw new Error(`the commit ${id} is not in the repository`);
  return { id, tree };
}

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  sign?: boolean;
}

export async function makeCommit(root: string, { tree, parents, message, sign }: NewCommit): Promise<Commit> {
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent]), ...(sign ? ["-S"] : [])];
  return { id: await git(root, args, { input: message, timeout: 120_000 }), tree };
}

/** Merges without a working tree. Where there are conflicts, the tree holds their markers. */
export async function merge(
  root: string,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const result = await tryGit(root, args);
  const [tree, ...files] = nulSeparated(result.stdout);
  if (!tree || (result.code !== 0 && result.code !== 1)) throw gitError(args, result);
  return { tree, conflicts: result.code === 1 && files.length === 0 ? ["."] : files };
}

export async function changedPaths(root: string, from: string, to: string): Promise<string[]> {
  return nulSeparated(await git(root, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to]));
}
