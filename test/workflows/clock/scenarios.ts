import { DAY, HOUR, MINUTE, type Scenario, type Spell } from "./world.ts";

export const limit = (from: number, to: number, names: number | null = to): Spell => ({
  kind: "limit",
  from,
  to,
  names: names ?? undefined,
});

const WEEK: Spell[] = [
  limit(2 * HOUR, 5 * HOUR),
  limit(7 * HOUR, 10 * HOUR),
  // Its reset is too early, the next one's is too late, and the third names none.
  limit(12 * HOUR, 15 * HOUR, 14 * HOUR),
  limit(17 * HOUR, 19.5 * HOUR, 3 * DAY),
  limit(22 * HOUR, 25 * HOUR, null),
  { kind: "outage", from: 28 * HOUR, to: 40 * HOUR },
  { kind: "held", from: 43 * HOUR, to: 58 * HOUR },
  limit(61 * HOUR, 6 * DAY + 19 * HOUR + 20 * MINUTE),
];

/** A bounded run that never runs out of issues, and meets every kind of trouble each week. */
export function hardDays(days: number): Scenario {
  const weeks = Array.from({ length: Math.ceil(days / 7) }, (_, week) => week * 7 * DAY);
  return {
    until: days * DAY,
    issues: 1000,
    takes: { implementer: 100 * MINUTE },
    spells: weeks.flatMap((start) =>
      WEEK.map(({ kind, from, to, names }) => ({
        kind,
        from: start + from,
        to: start + to,
        names: names && start + names,
      })),
    ),
    fault: ({ role, issue }, world) =>
      role === "reviewer" &&
      Number(issue?.slice(4)) % 4 === 1 &&
      !world.launchesOf(role).some((launch) => launch.issue === issue) &&
      "hang",
  };
}
