import * as z from "zod";
import { activity } from "../activity.ts";
import type { Context } from "../context.ts";
import { ListedPull, pullRequestsOf } from "../forge/pulls.ts";
import { commitOf, merge } from "../git/commits.ts";
import { git } from "../git/git.ts";
import { NETWORK_TIMEOUT, push } from "../git/push.ts";
import { baseOf, branchRef, headOf } from "../lanes/branch.ts";
import { fateOf } from "../lanes/claim.ts";
import type { Step } from "../lanes/conclude.ts";
import { Obstacle } from "../obstacle.ts";
import { branchOf } from "../run/folders.ts";
import { currentOrders, isOver } from "../run/run-file.ts";
import { type Commit, IssueId } from "../run/state.ts";
import { messageOf } from "./pull-request-fate.ts";
import { markOf, pullRequestText } from "./pull-request-text.ts";
import { conflictIn, squash } from "./squash.ts";

/** `sent`: it has gone to origin before, so it has passed. */
type Proposal = { is: "proposal"; commit: Commit; base: Commit; sent: boolean };

/** Makes the lane's one commit: on its own base, where its tree has been checked already, or on the target's tip. */
export const proposeLane = activity(
  z.object({ issue: IssueId, onTip: z.boolean() }),
  async (context, { issue, onTip }): Promise<Proposal | Step> => {
    const { run, upstream, notes } = context;
    await upstream.refresh(500);
    const fate = await fateOf(context, issue);
    if (fate) return fate;
    const [tip, head] = await Promise.all([upstream.tip(), headOf(context, issue)]);
    let { proposal, pushed = [] } = notes.read(issue);
    if (onTip || !head || proposal?.head !== head || !pushed.includes(proposal.commit)) {
      const { conflicts = [] } = head ? await merge(run.root, baseOf(context, issue), tip, head) : {};
      const base = onTip ? tip : baseOf(context, issue);
      const result = conflicts.length > 0 ? { conflicts } : await squash(context, issue, base);
      if ("conflicts" in result) return conflictIn(result.conflicts);
      proposal = { head: result.head, commit: result.commit.id, base };
      notes.write(issue, { proposal });
    }
    const [commit, base] = await Promise.all([commitOf(run.root, proposal.commit), commitOf(run.root, proposal.base)]);
    return { is: "proposal", commit, base, sent: pushed.includes(commit.id) };
  },
);

/** Pushes the proposal and sees that the lane has its one pull request. `number` is the one that it is known to have. */
export const openPullRequest = activity(
  z.object({ issue: IssueId, number: z.int().nullable() }),
  async (context, { issue, number }): Promise<{ is: "open"; number: number; url: string } | Step> => {
    const { run, forge, notes } = context;
    const { proposal, pushed = [] } = notes.read(issue);
    if (!proposal) throw new Error(`the notes of ${issue} are gone`);
    const { commit } = proposal;
    const pulls = await pullRequestsOf(forge, issue);
    let pull =
      pulls.find(({ state }) => state === "open") ??
      pulls.find((closed) => closed.number === number || closed.head.sha === commit);

    if (!pull || (pull.state === "open" && !pull.body?.includes(markOf(commit)))) {
      if (isOver(currentOrders(run))) throw new Obstacle("queue", "the run is over");
      const isOurs = (tip: string): boolean =>
        pushed.includes(tip) || pulls.some(({ state, body }) => state !== "open" && body?.includes(markOf(tip)));
      if (await pushUnlessTheirs(context, issue, proposal, isOurs)) {
        const text = pullRequestText({ issue, commit, message: await messageOf(context, commit) }, run.settings);
        const { data } = await (pull
          ? forge.send("PATCH", `pulls/${pull.number}`, { body: text.body })
          : forge.send("POST", "pulls", { ...text, head: branchOf(issue), base: run.target }));
        pull = ListedPull.parse(data);
      }
    }
    if (pull) return { is: "open", number: pull.number, url: pull.html_url };
    const reason = `origin's ${branchOf(issue)} holds commits that no drain made. Rename or delete that branch.`;
    return { is: "handed-back", kind: "stuck", reason };
  },
);

/** Replaces only a commit that a drain put there, and says whether the branch now holds the proposal. */
async function pushUnlessTheirs(
  { run, notes }: Context,
  issue: string,
  { head, commit }: { head: string; commit: string },
  isOurs: (tip: string) => boolean,
): Promise<boolean> {
  const ref = branchRef(issue);
  const listing = await git(run.root, ["ls-remote", "origin", ref], { timeout: NETWORK_TIMEOUT });
  const lease = listing.match(new RegExp(`^(\\w+)\t${ref}$`, "m"))?.[1] ?? "";
  if (lease === commit) return true;
  if (lease && !isOurs(lease)) return false;
  // Noted first, since the push may arrive and its answer not.
  const pushed = [...new Set([...(notes.read(issue).pushed ?? []), commit])];
  notes.write(issue, { offered: head, pushed, pushedAt: Date.now() });
  const moved = (await push(run.root, [{ ref, to: commit, lease }]))(ref);
  if (moved === "moved") return true;
  const why = moved === "raced" ? "someone else pushed to it" : moved.refused;
  throw new Obstacle("queue", `origin refuses ${branchOf(issue)}: ${why}`);
}
