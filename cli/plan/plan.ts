import { Claims } from "../../activities/claims/claims.ts";
import { randomId } from "../../activities/claims/identity.ts";
import type { Standing } from "../../activities/claims/standing.ts";
import { Forge } from "../../activities/forge/forge.ts";
import { holdsOf } from "../../activities/forge/holds.ts";
import { forgeProblems } from "../../activities/forge/problems.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { findTarget, type Target } from "../../activities/git/target.ts";
import type { Upstream } from "../../activities/git/upstream.ts";
import { upstreamOf } from "../../activities/git/upstreams.ts";
import { checkoutFolder } from "../../activities/run/folders.ts";
import { readRunFile } from "../../activities/run/run-file.ts";
import { resolveSettings } from "../../activities/settings/resolve.ts";
import type { Settings } from "../../activities/settings/schema.ts";
import { loosenings, readRule, unpublishedRecords } from "../../activities/sources/ledger/ledger.ts";
import type { Disposition } from "../../activities/sources/source.ts";
import { sourceOf } from "../../activities/sources/sources.ts";
import type { DrainFlags, Scope } from "../flags.ts";
import { machineProblems, scopeProblems } from "./problems.ts";

/** Where a run would happen, and with what settings. */
export interface Ground extends Checkout, Target {
  folder: string;
  /** This checkout's name in claims. */
  copy: string;
  upstream: Upstream;
  forge: Forge;
  tip: string;
  settings: Settings;
  /** What would refuse a run, each with its mend. */
  problems: string[];
}

export interface Plan extends Ground, Scope {
  dispositions: Disposition[];
  /** What the person should know before saying yes. */
  notices: string[];
}

export async function surveyGround(checkout: Checkout, flags: DrainFlags): Promise<Ground> {
  const folder = checkoutFolder(checkout.gitDir);
  const place = { ...checkout, ...(await findTarget(checkout.root)), folder };
  const { origin, offline } = place;
  const upstream = upstreamOf(place);
  const forge = new Forge(checkout.root);
  const tip = offline?.tip ?? (await upstream.tip());
  const { settings, problems } = await resolveSettings({
    flags,
    configFile: flags.config,
    checkout,
    target: tip,
    origin,
  });
  if (offline) problems.push(`${offline.reason}\n  See that this works with no prompt: git fetch origin`);
  return { ...place, copy: readRunFile(folder)?.copy ?? randomId(), upstream, forge, tip, settings, problems };
}

/** Finds out all that a run would do and all that would refuse it. Starts nothing. */
export async function makePlan(checkout: Checkout, flags: DrainFlags, scope: Scope): Promise<Plan> {
  const ground = await surveyGround(checkout, flags);
  const [dispositions, notices, problems, onForge] = await Promise.all([
    dispose(ground, scope),
    noticesOf(ground),
    machineProblems(ground),
    ground.origin === "none" || ground.offline ? [] : forgeProblems(ground.forge, ground.settings, ground.tip),
  ]);
  return {
    ...ground,
    ...scope,
    dispositions,
    notices,
    problems: [...ground.problems, ...problems, ...onForge, ...scopeProblems(scope, dispositions)],
  };
}

async function dispose(ground: Ground, { only, skip }: Scope): Promise<Disposition[]> {
  const { root, settings, tip, upstream, forge, offline } = ground;
  const claims = new Claims({ ...ground, holder: "", lease: settings.lease }, upstream);
  const [survey, standingOf, pullRequestOf] = await Promise.all([
    sourceOf(root, settings, forge).survey(tip),
    offline ? undefined : claims.standings(),
    // Why GitHub cannot be asked is among the problems.
    offline ? undefined : holdsOf(forge, ground).catch(() => undefined),
  ]);
  const all = survey.map((issue): Disposition => {
    if (issue.outcome !== "eligible") return issue;
    if (skip.includes(issue.id)) return { ...issue, outcome: "skipped", rule: "skip", reason: "--skip names it" };
    if (only.length > 0 && !only.includes(issue.id))
      return { ...issue, outcome: "skipped", rule: "only", reason: "--only does not name it" };
    return claimed(issue, standingOf?.(issue), pullRequestOf?.(issue.id));
  });
  return [
    ...all.filter(({ outcome }) => outcome === "eligible"),
    ...all.filter(({ outcome }) => outcome !== "eligible"),
  ];
}

function claimed(issue: Disposition, standing: Standing | undefined, pullRequest: string | undefined): Disposition {
  if (standing?.is === "handed-back") {
    const reason = `handed back as ${standing.kind}; edit it, or type: abcd retry ${issue.id}`;
    return { ...issue, outcome: "handback", rule: "handed-back", reason };
  }
  if (pullRequest) return { ...issue, outcome: "skipped", rule: "pull-request", reason: `${pullRequest} is open` };
  if (standing?.is !== "held") return issue;
  const reason =
    standing.by === issue.id ? "another drain has it" : `another drain has ${standing.by}, in the same files`;
  return { ...issue, outcome: "skipped", rule: "claimed", reason };
}

async function noticesOf({ root, tip, origin, settings }: Ground): Promise<string[]> {
  if (settings.source !== "ledger") return [];
  const [rule, unpublished] = await Promise.all([
    readRule(root, tip),
    unpublishedRecords(root, tip, origin !== "none"),
  ]);
  return [...loosenings(rule), ...(unpublished ? [unpublished] : [])];
}
