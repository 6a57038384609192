import type { Context } from "../context.ts";
import { makeCommit, merge } from "../git/commits.ts";
import { baseOf, headOf } from "../lanes/branch.ts";
import type { Step } from "../lanes/conclude.ts";
import type { Commit } from "../run/state.ts";
import { oneLine } from "../text.ts";
import { landingMessage } from "./message.ts";

/** All of a lane's work as one commit on top of `onto`, or the files in which it conflicts. */
export async function squash(
  context: Context,
  issue: string,
  onto: string,
): Promise<{ commit: Commit; head: string } | { conflicts: string[] }> {
  const { run, notes, source, upstream, agent } = context;
  const head = await headOf(context, issue);
  if (!head) return { conflicts: ["its branch is gone"] };
  const { summary = "", model = run.settings.model ?? "unknown" } = notes.read(issue);
  const { tree, conflicts } = await merge(run.root, baseOf(context, issue), onto, head);
  if (conflicts.length > 0) return { conflicts };
  const title = (await source.read(issue, await upstream.tip()))?.title ?? "";
  const message = landingMessage({ issue, title, summary, vendor: agent.vendor, model });
  return {
    commit: await makeCommit(run.root, { tree, parents: [onto], message, published: true }),
    head,
  };
}

export const conflictIn = (files: string[]): Step => ({
  is: "sent-back",
  cause: "conflict",
  reason: oneLine(`it conflicts with the target in ${files.join(", ")}`),
});
