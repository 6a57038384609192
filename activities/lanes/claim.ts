import * as z from "zod";
import { activity } from "../activity.ts";
import type { Context } from "../context.ts";
import { mergedPullRequest } from "../landing/pull-request-fate.ts";
import { type Fate, IssueId } from "../run/state.ts";
import { findLanding } from "./branch.ts";

const FINISHED: Fate = { is: "dropped", reason: "it was finished elsewhere" };
const TAKEN: Fate = { is: "dropped", reason: "another drain has it" };

/** Claims an issue and confirms that against a fresh look. Gives when the claim ends, or why there is no lane. */
export async function claim(context: Context, issue: string): Promise<number | Fate> {
  const { upstream, source, claims } = context;
  const found = await source.read(issue, await upstream.tip());
  const until = found && (await claims.hold(found));
  await upstream.refresh();
  const fate = await fateOf(context, issue);
  if (fate || !found || !until) return fate ?? TAKEN;
  return (await claims.standings())(found).is === "free" ? until : TAKEN;
}

/** Why a lane should spend no more, by what was last learnt of the target and the claims. */
export async function fateOf(context: Context, issue: string): Promise<Fate | undefined> {
  const tip = await context.upstream.tip();
  const commit = await findLanding(context, issue, tip);
  if (commit) return { is: "landed", commit };
  if (!(await context.source.read(issue, tip))) return (await mergedPullRequest(context, issue)) ?? FINISHED;
  return (await context.claims.isTaken(issue)) ? TAKEN : undefined;
}

/** When each claim now ends; null for one that is lost, or whose issue is finished. */
export const renewClaims = activity(
  z.array(z.object({ issue: IssueId, long: z.boolean() })),
  async ({ upstream, source, claims }, lanes): Promise<(number | null)[]> => {
    await upstream.refresh();
    const tip = await upstream.tip();
    return Promise.all(
      lanes.map(async ({ issue, long }) => {
        const found = await source.read(issue, tip);
        return found ? claims.hold(found, { long, renewal: true }) : null;
      }),
    );
  },
);

export const releaseClaims = activity(z.array(IssueId), async ({ claims }, issues) => {
  await Promise.all(issues.map((issue) => claims.release(issue)));
});
