import type { Context } from "../context.ts";
import { type ListedPull, pullRequestsOf } from "../forge/pulls.ts";
import { git, tryGit } from "../git/git.ts";
import { push } from "../git/push.ts";
import { branchRef } from "../lanes/branch.ts";
import { Obstacle } from "../obstacle.ts";
import type { Fate } from "../run/state.ts";

/** What a pull request that is no longer open means for its lane. */
export async function fateOfPull({ run, upstream }: Context, pull: ListedPull): Promise<Fate> {
  const { html_url: url, merge_commit_sha: commit, merged_at, base } = pull;
  if (!merged_at || !commit || base.ref !== run.target) {
    return { is: "handed-back", kind: "closed", reason: `${url} was closed and not merged into ${run.target}.` };
  }
  await upstream.refresh();
  const { code } = await tryGit(run.root, ["merge-base", "--is-ancestor", commit, await upstream.tip()]);
  if (code !== 0) throw new Obstacle("queue", `${url} is merged, but origin's ${run.target} does not show it`);
  return { is: "landed", commit };
}

/** For an issue that is finished: whether that was this lane's pull request. A squash may have lost the trailers. */
export async function mergedPullRequest(context: Context, issue: string): Promise<Fate | undefined> {
  if (!context.notes.read(issue).pushed || context.run.settings.land === "merge") return undefined;
  const [pull] = await pullRequestsOf(context.forge, issue);
  return pull?.merged_at ? fateOfPull(context, pull) : undefined;
}

/** Deletes a landed lane's branch on origin, unless someone has added to it. */
export async function dropPushedBranch({ run, notes }: Context, issue: string): Promise<void> {
  const lease = notes.read(issue).pushed?.at(-1);
  if (lease) await push(run.root, [{ ref: branchRef(issue), to: undefined, lease }]);
}

export const messageOf = ({ run }: Context, commit: string): Promise<string> =>
  git(run.root, ["show", "--no-patch", "--no-show-signature", "--format=%B", commit]);
