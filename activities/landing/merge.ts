import * as z from "zod";
import { activity } from "../activity.ts";
import type { Context } from "../context.ts";
import { commitOf } from "../git/commits.ts";
import { fateOf } from "../lanes/claim.ts";
import type { Step } from "../lanes/conclude.ts";
import { Obstacle } from "../obstacle.ts";
import { readJson, writeJson } from "../run/files.ts";
import { runPath } from "../run/folders.ts";
import { currentOrders, isOver } from "../run/run-file.ts";
import { type Commit, IssueId, ObjectId } from "../run/state.ts";
import { conflictIn, squash } from "./squash.ts";

/** Lanes stacked on the target, one commit each. A lane that is in neither list conflicts with one that is stacked. */
export interface Batch {
  tip: Commit;
  stacked: { issue: string; commit: Commit }[];
  settled: { issue: string; step: Step }[];
}

/** The last batch, kept here so that Temporal cannot name any other commit to be pushed. */
const Offer = z.object({ from: ObjectId, to: ObjectId, heads: z.record(IssueId, ObjectId) });
const offerFile = ({ run }: Context): string => runPath(run, "offer.json");

export const stackLanes = activity(z.array(IssueId), async (context, issues): Promise<Batch> => {
  await context.upstream.refresh(500);
  const batch: Batch = {
    tip: await commitOf(context.run.root, await context.upstream.tip()),
    stacked: [],
    settled: [],
  };
  const offer: z.infer<typeof Offer> = { from: batch.tip.id, to: batch.tip.id, heads: {} };
  for (const issue of issues) {
    const result = (await fateOf(context, issue)) ?? (await squash(context, issue, offer.to));
    if ("is" in result) batch.settled.push({ issue, step: result });
    else if ("commit" in result) {
      batch.stacked.push({ issue, commit: result.commit });
      offer.to = result.commit.id;
      offer.heads[issue] = result.head;
    } else if (batch.stacked.length === 0) {
      batch.settled.push({ issue, step: conflictIn(result.conflicts) });
    }
  }
  writeJson(offerFile(context), offer);
  return batch;
});

/** `stale`: the target or a claim has moved since the batch was stacked. */
export const pushBatch = activity(
  z.object({ commit: ObjectId }),
  async (context, { commit }): Promise<"landed" | "stale"> => {
    const { run, upstream, claims, notes } = context;
    const offer = readJson(offerFile(context), Offer);
    await upstream.refresh(5000);
    const tip = await upstream.tip();
    if (tip === commit) return "landed";
    const held = await claims.heldElsewhere();
    if (offer?.to !== commit || offer.from !== tip || held.some((name) => name in offer.heads)) return "stale";
    const release = held.find((name) => name.startsWith("rel-v"));
    if (release) throw new Obstacle("queue", `release ${release.slice(4)} is being cut, so nothing lands`);
    if (isOver(currentOrders(run))) throw new Obstacle("queue", "the run is over");

    for (const [issue, offered] of Object.entries(offer.heads)) notes.write(issue, { offered });
    const moved = await upstream.advance(offer.from, offer.to);
    if (typeof moved === "object") throw new Obstacle("queue", `${run.target} cannot move: ${moved.refused}`);
    return moved === "moved" ? "landed" : "stale";
  },
);
