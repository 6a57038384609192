import * as z from "zod";
import { ImplementerResult, ReviewerResult } from "../agents/results.ts";
import type { Context } from "../context.ts";
import { commitOf } from "../git/commits.ts";
import { readFileAt } from "../git/objects.ts";
import { Refusal } from "../refusal.ts";
import type { Cause, Commit, Fate, HandBack } from "../run/state.ts";
import { oneLine, printable } from "../text.ts";
import type { Worktree } from "../worktrees/worktree.ts";
import { baseOf, workOf } from "./branch.ts";
import { breachOf } from "./protected.ts";

const LONGEST_REASON = 1000;
/** A role that is done leaves no conversation, or a run that ends as the next role starts would have that continue it. */
const OVER = { setback: undefined, conversation: undefined };

/** What a stage comes to. */
export type Step =
  | { is: "implemented"; head: Commit; base: Commit }
  | { is: "passed" }
  | { is: "sent-back"; cause: Cause; reason: string }
  | Fate;

/** A step, or why the result does not count. */
export type Conclusion = Step | { is: "invalid"; reason: string };

/** Commits the implementer's work with the resolved record, and sees that it may go on. */
export async function concludeWork(
  context: Context,
  worktree: Worktree,
  issue: string,
  given: unknown,
): Promise<Conclusion> {
  const { run, source, notes } = context;
  const { data: result, error } = ImplementerResult.safeParse(given);
  if (!result) return invalid(error);
  if (result.outcome === "handback" && result.kind) return handBack(result.kind, result.summary);

  const base = baseOf(context, issue);
  const [summary = "", grounds = ""] = [result.summary, result.grounds].map((text) => oneLine(text, 4000));
  worktree.mark("edited");
  try {
    await source.resolve(issue, base, worktree.path, { summary, grounds, impact: result.impact });
  } catch (error) {
    if (error instanceof Refusal) return handBack("stuck", error.message);
    throw error;
  }
  const head = await worktree.save();
  if (!head) throw new Error(`the worktree of ${issue} is gone`);

  const changed = await workOf(context, issue, base, head.id);
  if (changed.length === 0) return { is: "invalid", reason: "it said that it was done, but had changed nothing" };
  const breach = await breachOf(run, base, head.id, changed);
  if (breach) return handBack("trust-rule", breach);
  for (const file of notes.read(issue).conflicts ?? []) {
    const text = (await readFileAt(run.root, head.id, file)) ?? "";
    if (/^(<{7}|>{7}) [0-9a-f]{40}/m.test(text))
      return { is: "invalid", reason: `it left conflict markers in ${file}` };
  }
  notes.write(issue, { ...OVER, summary, feedback: undefined, conflicts: undefined });
  return { is: "implemented", head, base: await commitOf(run.root, base) };
}

export function concludeReview({ notes }: Context, issue: string, given: unknown): Conclusion {
  const { data: result, error } = ReviewerResult.safeParse(given);
  if (!result) return invalid(error);
  const findings = printable(result.findings.map((finding) => `- ${finding}`).join("\n"));
  notes.write(issue, OVER);
  if (result.verdict === "approve") return { is: "passed" };
  if (result.verdict === "handback" && result.kind) return handBack(result.kind, result.findings.join(" "));
  notes.write(issue, { findings, feedback: { cause: "review", text: findings } });
  return { is: "sent-back", cause: "review", reason: oneLine(result.findings.join(" "), LONGEST_REASON) };
}

const invalid = (error: z.ZodError): Conclusion => ({
  is: "invalid",
  reason: `its result was invalid: ${z.prettifyError(error)}`,
});

const handBack = (kind: HandBack["kind"], reason: string): Fate => ({
  is: "handed-back",
  kind,
  reason: oneLine(reason, LONGEST_REASON) || "No reason was given.",
});
