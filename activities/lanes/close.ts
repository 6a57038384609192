import * as z from "zod";
import { activity } from "../activity.ts";
import type { Context } from "../context.ts";
import { updateRefs } from "../git/refs.ts";
import { dropPushedBranch } from "../landing/pull-request-fate.ts";
import { Fate, IssueId, Slot } from "../run/state.ts";
import { branchRef, forkOf, headOf, isCheckedOut, workOf } from "./branch.ts";

const Closing = z.object({ issue: IssueId, slot: Slot.nullable(), fate: Fate });

/** Gives up each lane's worktree and claim, and its branch unless that holds work that has not landed. */
export const closeLanes = activity(z.array(Closing), async (context, lanes): Promise<void> => {
  await Promise.all(lanes.map((lane) => closeLane(context, lane)));
});

async function closeLane(context: Context, { issue, slot, fate }: z.infer<typeof Closing>): Promise<void> {
  const worktree = slot === null ? undefined : context.worktrees.at(slot);
  await worktree?.slot.exclusively(() => (worktree.tenancy?.issue === issue ? worktree.save() : undefined));
  if (fate.is === "landed") await dropPushedBranch(context, issue);
  await Promise.all([dropBranch(context, issue, fate), giveUpClaim(context, issue, fate)]);
}

async function dropBranch(context: Context, issue: string, fate: Fate): Promise<void> {
  const head = await headOf(context, issue);
  if (head) {
    const landed = fate.is === "landed" && context.notes.read(issue).offered === head;
    const base = landed ? head : await forkOf(context, issue, head, await context.upstream.tip());
    const holdsWork = !landed && (await workOf(context, issue, base, head)).length > 0;
    if (holdsWork || (await isCheckedOut(context, issue, head))) {
      // Should this landing be reverted, the issue's next lane must not take it for its own.
      if (fate.is === "landed") context.notes.write(issue, { offered: undefined });
      return;
    }
    await updateRefs(context.run.root, { ref: branchRef(issue), to: undefined, from: head });
  }
  context.notes.forget(issue);
}

async function giveUpClaim({ source, claims, upstream }: Context, issue: string, fate: Fate): Promise<void> {
  if (fate.is === "landed") await source.landed?.(issue, fate.commit);
  const open = fate.is !== "landed" && (await source.read(issue, await upstream.tip()));
  if (!open) return claims.remove(issue);
  // Being stuck may be this machine's fault, so other drains are not told.
  if (fate.is !== "handed-back" || fate.kind === "stuck") return claims.release(issue);
  await source.handedBack?.(issue, fate.kind, fate.reason);
  await claims.release(issue, { kind: fate.kind, revision: open.revision });
}
