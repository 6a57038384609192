import type { News, Rules, Wait } from "../contract.ts";

const FARTHEST_RESET = 35 * 86_400_000;
/** Our clock and the service's are never quite the same. */
const AFTER_RESET = 1000;

export interface Trouble {
  kind: Wait["kind"];
  reason: string;
  resetsAt?: number | null;
}

export interface Moment {
  now: number;
  bounded: boolean;
  waits: Rules["waits"];
}

/** The wait that stands once a look, or the first failure, has come to this trouble. */
export function afterLook(previous: Wait | undefined, trouble: Trouble, moment: Moment): Wait {
  const { now, bounded, waits } = moment;
  const believable = (reset: number | null | undefined): number | null =>
    reset && reset > now && reset <= now + FARTHEST_RESET ? reset : null;
  const resetsAt =
    believable(trouble.resetsAt) ?? (previous?.kind === trouble.kind ? believable(previous.resetsAt) : null);
  // A limit that outlasts its reset is likely to lift at any moment, so its backoff starts afresh.
  const looks = !previous || (previous.resetsAt !== null && resetsAt === null) ? 0 : previous.looks + 1;
  // A cap counts from when the last look began, so that slow looks do not stretch it.
  const capped = (cap: number): number =>
    Math.max(Math.min(now, previous?.nextLook ?? now) + cap, now + Math.min(waits.first, cap));
  // A look that began before the old reset and came back after it does not stand for the look at that reset.
  const atOldReset = (previous?.resetsAt ?? -Infinity) + AFTER_RESET;
  const owed = previous && previous.nextLook < atOldReset ? Math.max(now, atOldReset) : Infinity;
  const nextLook =
    resetsAt === null
      ? Math.min(now + waits.first * 2 ** looks, capped(waits.cap), owed)
      : Math.min(resetsAt + AFTER_RESET, bounded ? capped(waits.namedProbe) : Infinity);
  return { kind: trouble.kind, reason: trouble.reason, since: previous?.since ?? now, resetsAt, nextLook, looks };
}

/** The wait once an agent that was already running has met trouble too. That was no look, and only a limit is news. */
export function afterReport(standing: Wait, trouble: Trouble, moment: Moment): Wait {
  const met = afterLook(undefined, trouble, moment);
  const isNews =
    met.kind === "limit" && (standing.kind !== "limit" || (met.resetsAt ?? standing.resetsAt) !== standing.resetsAt);
  return isNews ? { ...met, since: standing.since } : standing;
}

/** When a wait ends a run that has no bound: after `patience` awake, or at once if its reset lies beyond that. */
export function givesUpAt({ since, resetsAt }: Wait, patience: number, sleeps: News["sleeps"]): number {
  const asleep = sleeps.reduce((sum, { from, to }) => sum + Math.max(0, to - Math.max(from, since)), 0);
  const end = since + patience + asleep;
  return resetsAt !== null && resetsAt > end ? since : end;
}
