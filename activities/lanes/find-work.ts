import * as z from "zod";
import { activity } from "../activity.ts";
import { holdsOf } from "../forge/holds.ts";
import { IssueId } from "../run/state.ts";
import { oneLine } from "../text.ts";

const ids = z.array(IssueId);
/** A lane's own claim asks again, so a look this recent will do. */
const FRESH = 500;

export interface Queue {
  next: { issue: string; title: string }[];
  /** How many could be taken now, `next` included. */
  free: number;
  heldElsewhere: number;
  /** How many wait only for lanes that have not landed. */
  blockedByLanes: number;
}

/** `done` are left out for this run; `shunned` looked free and were not, so they count as held. */
export const findWork = activity(
  z.object({ count: z.int().min(0), inWork: ids, saved: ids, done: ids, shunned: ids }),
  async ({ run, upstream, source, claims, forge, notes }, { count, inWork, saved, done, shunned }): Promise<Queue> => {
    await upstream.refresh(FRESH);
    const [survey, standingOf] = await Promise.all([source.survey(await upstream.tip()), claims.standings()]);
    const pullRequestOf = await holdsOf(forge, run);
    // A pull request holds its issue against all but the checkout that opened it.
    const held = (id: string): boolean =>
      !!pullRequestOf(id) && (run.settings.land === "merge" || !notes.read(id).pushed);
    const left = new Set([...run.skip, ...inWork, ...done]);
    const wanted = (id: string): boolean => !left.has(id) && (run.only.length === 0 || run.only.includes(id));
    const issues = survey.filter(({ id }) => wanted(id) && !held(id));
    const eligible = issues.filter(({ outcome }) => outcome === "eligible");
    const standings = eligible.map((issue) => (shunned.includes(issue.id) ? "held" : standingOf(issue).is));
    const free = eligible.filter((_, index) => standings[index] === "free");
    // A saved lane whose issue is finished is opened once more, to find out whether it was its own landing.
    const ofSource = saved.filter((id) => id.startsWith("gh-") === (run.settings.source === "github"));
    const finished = ofSource.filter((id) => wanted(id) && !survey.some((issue) => issue.id === id));
    const next = [...finished.map((id) => ({ id, title: "" })), ...free.filter(({ id }) => saved.includes(id))];
    next.push(...free.filter(({ id }) => !saved.includes(id)).slice(0, count));
    return {
      next: next.slice(0, count).map(({ id, title }) => ({ issue: id, title: oneLine(title, 100) })),
      free: free.length + finished.length,
      heldElsewhere: standings.filter((standing) => standing === "held").length,
      blockedByLanes: issues.filter(
        ({ blockedBy }) => blockedBy.length > 0 && blockedBy.every((id) => inWork.includes(id)),
      ).length,
    };
  },
);
