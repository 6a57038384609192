import { Claims } from "../../activities/claims/claims.ts";
import { holderId } from "../../activities/claims/identity.ts";
import { contextOf } from "../../activities/context.ts";
import { findCheckout } from "../../activities/git/checkout.ts";
import { revParse } from "../../activities/git/objects.ts";
import { updateRefs } from "../../activities/git/refs.ts";
import { branchRef } from "../../activities/lanes/branch.ts";
import { Notebook } from "../../activities/lanes/notes.ts";
import { Refusal } from "../../activities/refusal.ts";
import { readCheckpoint, writeCheckpoint } from "../../activities/run/checkpoint.ts";
import { giveOrders, type RunFile, readRunFile } from "../../activities/run/run-file.ts";
import { sourceOf } from "../../activities/sources/sources.ts";
import { issueId } from "../flags.ts";
import { type Ground, surveyGround } from "../plan/plan.ts";
import { withStartLock } from "../run/begin.ts";
import { refuseInsideLaunch } from "../run/host.ts";
import { isInProgress, observe } from "../run/observe.ts";

export async function retry(text: string, { fresh = false, json = false }): Promise<void> {
  refuseInsideLaunch();
  const issue = issueId(text);
  const ground = await surveyGround(findCheckout(), {});
  const { root, folder, settings, upstream, tip, offline } = ground;
  if (offline) throw new Refusal(offline.reason, "See that this works with no prompt: git fetch origin");
  const run = readRunFile(folder);
  // The label may have been a flag of the last run.
  const { label } = run?.settings.source === "github" ? run.settings : settings;
  const source = sourceOf(root, { ...settings, label, source: issue.startsWith("gh-") ? "github" : "ledger" });
  if (!(await source.read(issue, tip)))
    throw new Refusal(`${issue} is not an open issue on the target.`, "List them: abcd drain --dry-run");

  const dropped = fresh ? await withStartLock(folder, () => dropWork(ground, issue)) : undefined;
  await source.lift?.(issue);
  const published = await new Claims({ ...ground, holder: holderId(), lease: settings.lease }, upstream).lift(issue);
  const lifted =
    published || (run !== undefined && observe(run).state.handedBack.some((handBack) => handBack.issue === issue));
  if (run) await giveOrders(run, ({ retried }) => ({ retried: { ...retried, [issue]: Date.now() } }));

  if (json) return console.log(JSON.stringify({ issue, lifted, dropped: dropped ?? null }));
  if (dropped) console.log(`Its saved work is dropped. Until git prunes it, it is commit ${dropped.slice(0, 10)}.`);
  console.log(lifted ? `${issue} is no longer handed back.` : `${issue} was not handed back.`);
  if (!run || !isInProgress(run)) console.log(`Take it now: abcd drain --only ${issue}`);
}

/** Gives the commit that its branch was at. */
async function dropWork({ root, folder }: Ground, issue: string): Promise<string | undefined> {
  const run = readRunFile(folder);
  if (run) dropSavedLane(run, issue);
  const head = await revParse(root, branchRef(issue));
  if (head) await updateRefs(root, { ref: branchRef(issue), to: undefined, from: head });
  new Notebook(folder).forget(issue);
  return head;
}

function dropSavedLane(run: RunFile, issue: string): void {
  const state = readCheckpoint(run);
  const lane = [...state.lanes, ...state.saved].find((lane) => lane.issue === issue);
  if (!lane) return;
  if (isInProgress(run))
    throw new Refusal(`The run in progress holds the lane of ${issue}.`, "End it first: abcd stop");
  if (lane.slot !== null) contextOf(run).worktrees.at(lane.slot).remove();
  writeCheckpoint(run, { ...state, saved: state.saved.filter((other) => other !== lane) });
}
