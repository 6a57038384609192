import type { Context } from "../context.ts";
import { makeCommit, merge } from "../git/commits.ts";
import { tryGit } from "../git/git.ts";
import { updateRefs } from "../git/refs.ts";
import { requireSpace } from "../run/disk.ts";
import type { Worktree } from "../worktrees/worktree.ts";
import { baseOf, branchRef, forkOf, headOf } from "./branch.ts";

/** With `catchUp` the target is merged in, and any conflict is left in the files for the implementer. */
export async function readyWorktree(
  context: Context,
  worktree: Worktree,
  issue: string,
  catchUp: boolean,
): Promise<void> {
  requireSpace(context.run.folder, context.run.gitDir);
  await worktree.save();
  const [tip, head] = await Promise.all([context.upstream.tip(), headOf(context, issue)]);
  const base = head ? await forkOf(context, issue, head, tip) : tip;
  if (head && catchUp && base !== tip) await mergeTarget(context, issue, { base, head, tip });
  else context.notes.write(issue, { base });
  // Where the person has deleted the branch, its conversation would take for granted work that is gone.
  if (!head) context.notes.write(issue, { conversation: undefined });
  await moveIn(context, worktree, issue);
}

/** Makes the worktree hold the lane, unless it does. */
export async function moveIn(context: Context, worktree: Worktree, issue: string): Promise<void> {
  const head = (await headOf(context, issue)) ?? baseOf(context, issue);
  const { tenancy } = worktree;
  if (tenancy?.issue !== issue || (tenancy.head !== head && tenancy.condition !== "edited")) {
    await worktree.checkOut(head, issue);
  }
}

async function mergeTarget(
  { run, notes, source }: Context,
  issue: string,
  { base, head, tip }: Record<"base" | "head" | "tip", string>,
): Promise<void> {
  const { tree, conflicts: all } = await merge(run.root, base, tip, head);
  // The record is written afresh when the implementer is done.
  const fresh = all.filter((path) => !source.owns(issue, path));
  // The markers of an earlier merge may still be there.
  const conflicts = [...new Set([...(notes.read(issue).conflicts ?? []), ...fresh])];
  const text = `The target is merged in. These files conflict:\n${conflicts.join("\n")}`;
  if (conflicts.length > 0) notes.write(issue, { conflicts, feedback: { cause: "conflict", text } });
  // Commits that the target has lost leave the lane's history too, or the lane would undo them if they came back.
  const rewritten = (await tryGit(run.root, ["merge-base", "--is-ancestor", base, tip])).code !== 0;
  const merged = await makeCommit(run.root, {
    tree,
    parents: rewritten ? [tip] : [head, tip],
    message: `wip(${issue}): merge ${run.target}`,
  });
  await updateRefs(run.root, { ref: branchRef(issue), to: merged.id, from: head });
  notes.write(issue, { base: tip });
}
