import type { Disposition } from "../source.ts";
import { excerpt } from "./front-matter.ts";
import { type IssueRecord, SEVERITIES } from "./record.ts";
import { isOlderRelease } from "./releases.ts";
import { DRAIN_CATEGORIES, type Rule } from "./rule.ts";

export type Verdict = Pick<Disposition, "outcome" | "rule" | "reason" | "blockedBy">;

export interface Circumstances {
  rule: Rule;
  open: { has(id: string): boolean };
  releases: string[];
}

const CATEGORY_ORDER = [...DRAIN_CATEGORIES, "security"];

/** What the drain rule does with a record: the first row that matches. */
export function triage(record: IssueRecord, { rule, open, releases }: Circumstances): Verdict {
  const { category, severity, remedy, relatedIntents, decisionNeeded, deferredAfter } = record;
  const blockedBy = record.blockedBy.filter((id) => open.has(id));
  const verdict = (outcome: Verdict["outcome"], rule: string, reason: string): Verdict => ({
    outcome,
    rule,
    reason,
    blockedBy,
  });

  if (blockedBy.length > 0) return verdict("skipped", "blocked", `waits for ${blockedBy.join(", ")}`);
  if (relatedIntents.length > 0)
    return verdict("handback", "promoted", `promoted to ${excerpt(relatedIntents.join(", "))}`);
  if (category === "security") {
    if (!rule.takesSecurity)
      return verdict("handback", "security", "the drain rule leaves security issues to a person");
  } else if (!rule.categories.includes(category)) {
    return verdict("handback", "category", `the drain rule does not take the category ${category}`);
  }
  if (!rule.severities.includes(severity))
    return verdict("handback", "severity", `the drain rule does not take ${severity} issues`);
  if (decisionNeeded) return verdict("handback", "decision-needed", `a person must decide ${excerpt(decisionNeeded)}`);
  if (/^waits on\b/i.test(remedy)) return verdict("handback", "waits-on-ruling", `its remedy is ${excerpt(remedy)}`);
  if (deferredAfter && !isOlderRelease(deferredAfter, releases)) {
    return verdict("handback", "deferred", `deferred until a release after ${excerpt(deferredAfter)}`);
  }
  if (!remedy) return verdict("ineligible", "remedy", "it has no remedy");
  return verdict("eligible", "fields", `${severity} ${category} with a remedy`);
}

/** Among eligible issues, the lower rank goes first. */
export const rank = ({ category, severity }: IssueRecord, namesFile: boolean): number =>
  (CATEGORY_ORDER.indexOf(category) * SEVERITIES.length + SEVERITIES.indexOf(severity)) * 2 + (namesFile ? 0 : 1);
