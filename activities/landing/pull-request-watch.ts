import * as z from "zod";
import { activity } from "../activity.ts";
import type { Context } from "../context.ts";
import { type Check, checksOf, describeFailures } from "../forge/checks.ts";
import { disableAutoMerge, enableAutoMerge, enqueue, mergeNow, queuePlace } from "../forge/merging.ts";
import { type Pull, readPull } from "../forge/pulls.ts";
import { fateOf } from "../lanes/claim.ts";
import type { Step } from "../lanes/conclude.ts";
import { branchOf } from "../run/folders.ts";
import { IssueId } from "../run/state.ts";
import { oneLine } from "../text.ts";
import { fateOfPull, messageOf } from "./pull-request-fate.ts";

/** A lane's own claim asks again, so a look this recent will do. */
const FRESH = 5000;

/** How an open pull request stands. `behind`: it can pass its checks or rules only on the target's tip. */
export type Progress = { is: "moving"; on: string } | { is: "requeued" } | { is: "behind" } | { is: "awaits-person" };

const Input = z.object({ issue: IssueId, number: z.int(), mayRequeue: z.boolean() });
type Input = z.infer<typeof Input>;

/** Looks at a lane's pull request once, and asks GitHub for whatever it is ready for. */
export const watchPullRequest = activity(Input, async (context, input): Promise<Progress | Step> => {
  const { issue, number } = input;
  const pull = await readPull(context.forge, number);
  if (pull.head.ref !== branchOf(issue)) throw new Error(`pull request ${number} is not from ${branchOf(issue)}`);
  const found = await (pull.state === "open" ? watchOpen(context, pull, input) : fateOfPull(context, pull));
  // The next proposal is a new commit even where the work is the same, so that CI runs again.
  if (found.is === "sent-back" || found.is === "handed-back") context.notes.write(issue, { proposal: undefined });
  return found;
});

async function watchOpen(context: Context, pull: Pull, input: Input): Promise<Progress | Step> {
  const { run, forge, notes, upstream } = context;
  const { issue } = input;
  await upstream.refresh(FRESH);
  const fate = await fateOf(context, issue);
  if (fate) return fate;

  const { pushed = [], pushedAt = 0, autoMerging } = notes.read(issue);
  if (!pushed.includes(pull.head.sha)) {
    // A person has pushed to it, so it is theirs, and it is no longer what was reviewed.
    if (pull.auto_merge && autoMerging) await disableAutoMerge(forge, pull);
    notes.write(issue, { autoMerging: undefined });
    return { is: "awaits-person" };
  }
  // CI takes a moment to announce itself, and until then there would seem to be none.
  const young = Date.now() < pushedAt + 2 * run.settings.waits.first;
  if (pull.head.sha !== pushed.at(-1)) return young ? { is: "moving", on: "GitHub" } : { is: "awaits-person" };
  if (pull.mergeable === false) {
    return { is: "sent-back", cause: "conflict", reason: `${pull.html_url} conflicts with the target` };
  }

  const checks = await checksOf(forge, pull.head.sha);
  const failed = await ownFailures(context, issue, checks);
  if (failed === "mended") return { is: "behind" };
  if (failed.length > 0) {
    notes.write(issue, { feedback: { cause: "check", text: await describeFailures(forge, failed) } });
    const reason = oneLine(`${failed.map(({ name }) => name).join(", ")} failed on ${pull.html_url}`, 400);
    return { is: "sent-back", cause: "check", reason };
  }
  if (pull.mergeable === null) return { is: "moving", on: "GitHub" };
  if (run.settings.land === "auto-merge" && pull.mergeable_state === "blocked" && autoMerging !== pull.head.sha) {
    await enableAutoMerge(forge, pull, await messageOf(context, pull.head.sha));
    notes.write(issue, { autoMerging: pull.head.sha });
    return { is: "moving", on: "its checks" };
  }
  if (young || checks.some(({ state }) => state === "running")) return { is: "moving", on: "its checks" };
  return moveOn(context, pull, input);
}

/**
 * A check that fails on the lane's base as well is not the lane's to mend, nor one that fails on the target's tip,
 * which CI merges in. `mended`: it fails only as its base does, and the tip now passes such a check.
 */
async function ownFailures(
  { forge, notes, upstream }: Context,
  issue: string,
  checks: Check[],
): Promise<Check[] | "mended"> {
  const failed = checks.filter(({ state }) => state === "failed");
  const base = notes.read(issue).proposal?.base;
  if (!base || failed.length === 0) return failed;
  const [onBase, onTip] = await Promise.all([checksOf(forge, base), checksOf(forge, await upstream.tip())]);
  const has = (all: Check[], { name }: Check, state: Check["state"]): boolean =>
    all.some((check) => check.name === name && check.state === state);
  const notOnTip = failed.filter((check) => !has(onTip, check, "failed"));
  const own = notOnTip.filter((check) => !has(onBase, check, "failed"));
  return own.length === 0 && notOnTip.some((check) => has(onTip, check, "passed")) ? "mended" : own;
}

/** For a pull request whose checks have finished. */
async function moveOn(context: Context, pull: Pull, { issue, mayRequeue }: Input): Promise<Progress | Step> {
  const { run, forge, notes } = context;
  const place = await queuePlace(forge, pull);
  if (place === "queued") return { is: "moving", on: "the merge queue" };
  if (place === "dropped" && mayRequeue) {
    await enqueue(forge, pull);
    return { is: "requeued" };
  }
  const turnedOff = !pull.auto_merge && notes.read(issue).autoMerging === pull.head.sha;
  if (run.settings.land !== "auto-merge" || turnedOff || place === "dropped" || place === "withdrawn") {
    return { is: "awaits-person" };
  }
  if (pull.mergeable_state === "behind") return { is: "behind" };
  if (!["clean", "has_hooks"].includes(pull.mergeable_state)) return { is: "awaits-person" };
  if (place === "outside") {
    await enqueue(forge, pull);
    return { is: "moving", on: "the merge queue" };
  }
  await mergeNow(forge, pull, await messageOf(context, pull.head.sha));
  const merged = await readPull(forge, pull.number);
  return merged.state === "open" ? { is: "moving", on: "GitHub" } : fateOfPull(context, merged);
}
