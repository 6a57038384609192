import type { Context } from "../context.ts";
import { commitOf, makeCommit, merge } from "../git/commits.ts";
import { tryGit } from "../git/git.ts";
import { headOf } from "../lanes/branch.ts";
import type { Commit } from "../run/state.ts";
import { landingMessage } from "./message.ts";

const signs = new Map<string, Promise<boolean>>();

/** All of a lane's work as one commit on top of `onto`, or the files in which it conflicts. */
export async function squash(
  context: Context,
  issue: string,
  onto: string,
): Promise<{ commit: Commit; head: string } | { conflicts: string[] }> {
  const { run, notes, source, upstream, agent } = context;
  const head = await headOf(context, issue);
  if (!head) return { conflicts: ["its branch is gone"] };
  const { base, summary = "", model = run.settings.model ?? "unknown" } = notes.read(issue);
  const { tree, conflicts } =
    base === onto ? { ...(await commitOf(run.root, head)), conflicts: [] } : await merge(run.root, onto, head);
  if (conflicts.length > 0) return { conflicts };
  const title = (await source.read(issue, await upstream.tip()))?.title ?? "";
  const message = landingMessage({ issue, title, summary, vendor: agent.vendor, model });
  return {
    commit: await makeCommit(run.root, { tree, parents: [onto], message, sign: await signsCommits(run.root) }),
    head,
  };
}

/** `commit-tree` does not read this setting itself. */
export function signsCommits(root: string): Promise<boolean> {
  const answer =
    signs.get(root) ??
    tryGit(root, ["config", "--type=bool", "commit.gpgSign"]).then(({ stdout }) => stdout === "true");
  signs.set(root, answer);
  return answer;
}
