import * as z from "zod";

export const IssueId = z.string().regex(/^(iss|gh)-\d{1,20}$/);
export const LaunchKey = z.string().regex(/^[a-z][a-z0-9-]{0,80}$/);
export const ObjectId = z.string().regex(/^[0-9a-f]{40,64}$/);
export const Slot = z.int().min(1).max(10_000);

const Commit = z.object({ id: ObjectId, tree: ObjectId });
export type Commit = z.infer<typeof Commit>;

export const Stage = z.enum(["implement", "check", "review", "land"]);
export type Stage = z.infer<typeof Stage>;

const WaitKind = z.enum(["limit", "outage", "account", "queue", "empty"]);
export const Ending = z.enum([...WaitKind.options, "cap", "until", "stop", "refused"]);
export type Ending = z.infer<typeof Ending>;

export const Wait = z.object({
  kind: WaitKind,
  reason: z.string(),
  since: z.number(),
  resetsAt: z.number().nullable(),
  nextLook: z.number(),
  /** How many looks have found it standing. */
  looks: z.int(),
});
export type Wait = z.infer<typeof Wait>;

export const HandBack = z.object({
  kind: z.enum(["user-visible", "trust-rule", "design-finding", "second-package", "unachievable", "closed", "stuck"]),
  reason: z.string(),
});
export type HandBack = z.infer<typeof HandBack>;

/** How a lane ends. `dropped`: the issue was finished or claimed elsewhere, or the lane never began. */
export const Fate = z.discriminatedUnion("is", [
  z.object({ is: z.literal("landed"), commit: ObjectId }),
  HandBack.extend({ is: z.literal("handed-back") }),
  z.object({ is: z.literal("dropped"), reason: z.string() }),
]);
export type Fate = z.infer<typeof Fate>;

export const Cause = z.enum(["check", "review", "conflict"]);
export type Cause = z.infer<typeof Cause>;

const Launch = z.object({ key: LaunchKey, startedAt: z.number() });
export type Launch = z.infer<typeof Launch>;

const Lane = z.object({
  issue: IssueId,
  title: z.string(),
  stage: Stage,
  /** False while it is only claimed and readied, waiting for a place. */
  begun: z.boolean(),
  /** Opened to find out whether this machine can get any lane through. */
  trial: z.boolean(),
  /** Null until it is claimed, and once the claim is lost. */
  claimedUntil: z.number().nullable(),
  /** Its worktree. It has none while it waits to land. */
  slot: Slot.nullable(),
  /** When that worktree was set up. */
  readyAt: z.number().nullable(),
  /** What the implementer last finished, and the target's commit that it builds on. */
  work: z.object({ head: Commit, base: Commit }).nullable(),
  launch: Launch.nullable(),
  /** Whether the role's next launch continues its conversation. */
  continues: z.boolean(),
  attempts: z.int(),
  outages: z.int(),
  rounds: z.int(),
  /** Its open pull request. `awaitsPerson`: nothing else stands between it and the target. */
  pullRequest: z.object({ number: z.int(), url: z.string(), awaitsPerson: z.boolean(), requeued: z.int() }).nullable(),
  fate: Fate.nullable(),
});
export type Lane = z.infer<typeof Lane>;

const Evidence = z.object({ at: z.number(), open: z.boolean() }).nullable();

/** All that a run knows. Times are absolute, so a workflow can start from it at any later moment. */
export const State = z.object({
  format: z.literal(1),
  lanes: z.array(Lane),
  /** Lanes of earlier runs that this one has not taken up, and at the end its own. */
  saved: z.array(Lane),
  opened: z.int(),
  /** How many more issues the last look found to take. */
  queued: z.int(),
  landed: z.array(IssueId),
  handedBack: z.array(HandBack.extend({ issue: IssueId, at: z.number() })),
  /** Lanes that got stuck one after another, and the issues that have had their one more turn. */
  streak: z.array(IssueId),
  secondTurns: z.array(IssueId),
  /** By owner: an issue, or a part of the run such as `account`. */
  waits: z.record(z.string(), Wait),
  account: z.object({ launched: z.boolean(), brokenProbes: z.int() }),
  /** `red`: the tree that last failed. */
  target: z.object({ checked: z.boolean(), red: ObjectId.nullable() }),
  /** The checks that are running. */
  checks: z.array(
    z.object({
      slot: Slot,
      commit: Commit,
      issues: z.array(IssueId),
      role: z.enum(["setup", "check"]),
      launch: Launch.nullable(),
    }),
  ),
  passedTrees: z.array(ObjectId),
  /** The orders that have been acted on. */
  heeded: z.object({ until: z.number().nullable(), wokenAt: z.number() }),
  evidence: z.object({ limit: Evidence, suspect: Evidence }),
  /** How many events the journal has been given. */
  events: z.int(),
  /** Set as the ending begins. `at` is set once all is saved. */
  ending: z.object({ why: Ending, detail: z.string(), at: z.number().nullable() }).nullable(),
});
export type State = z.infer<typeof State>;

export function initialState(saved: Lane[], until: number | null): State {
  return {
    format: 1,
    lanes: [],
    saved,
    opened: 0,
    queued: 0,
    landed: [],
    handedBack: [],
    streak: [],
    secondTurns: [],
    waits: {},
    account: { launched: false, brokenProbes: 0 },
    target: { checked: false, red: null },
    checks: [],
    passedTrees: [],
    heeded: { until, wokenAt: 0 },
    evidence: { limit: null, suspect: null },
    events: 0,
    ending: null,
  };
}
