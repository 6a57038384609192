import type { Context } from "../context.ts";
import { git, tryGit } from "../git/git.ts";
import { revParse } from "../git/objects.ts";
import { changedPaths } from "../git/trees.ts";
import { branchOf } from "../run/folders.ts";

export const branchRef = (issue: string): string => `refs/heads/${branchOf(issue)}`;

/** Undefined until the lane is first saved. */
export const headOf = ({ run }: Context, issue: string): Promise<string | undefined> =>
  revParse(run.root, branchRef(issue));

/** Whether the person's checkout is on the lane's branch. The first question costs no process. */
export const isCheckedOut = async ({ run }: Context, issue: string, head: string): Promise<boolean> =>
  (await revParse(run.root, "HEAD")) === head &&
  (await tryGit(run.root, ["symbolic-ref", "-q", "HEAD"])).stdout === branchRef(issue);

export function baseOf({ notes }: Context, issue: string): string {
  const { base } = notes.read(issue);
  if (!base) throw new Error(`the notes of ${issue} are gone`);
  return base;
}

/** What the lane changes, its own record aside. */
export async function workOf(context: Context, issue: string, base: string, head: string): Promise<string[]> {
  const paths = await changedPaths(context.run.root, base, head);
  return paths.filter((path) => !context.source.owns(issue, path));
}

/** Where a lane's own work begins. Its noted base counts too, so that what a rewritten target has lost is not the lane's. */
export async function forkOf({ run, notes }: Context, issue: string, head: string, tip: string): Promise<string> {
  const { base } = notes.read(issue);
  const noted = base && (await revParse(run.root, `${base}^{commit}`));
  return git(run.root, ["merge-base", head, tip, ...(noted ? [noted] : [])]);
}

/** The commit by which this lane landed, where it was sent and the answer was lost. */
export async function findLanding(context: Context, issue: string, tip: string): Promise<string | undefined> {
  const { offered, base } = context.notes.read(issue);
  if (!offered || !base) return undefined;
  const args = ["rev-list", "-1", "--basic-regexp", `--grep=^Resolves: ${issue}$`, `${base}..${tip}`];
  return (await git(context.run.root, args)) || undefined;
}
