import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Wait } from "../../activities/run/state.ts";
import { DEFAULTS } from "../../activities/settings/resolve.ts";
import { afterLook, afterReport, givesUpAt } from "../../workflows/waits/policy.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./clock/world.ts";

const { waits } = DEFAULTS;
const NOW = 100 * DAY;
const at = (now: number, bounded = true) => ({ now, bounded, waits });
const limit = (resetsAt: number | null = null) => ({ kind: "limit" as const, reason: "limit", resetsAt });
const outage = { kind: "outage" as const, reason: "outage" };

describe("the next look", () => {
  test.each([
    ["an outage", outage, true, null, 30 * SECOND],
    ["a limit with no reset", limit(), true, null, 30 * SECOND],
    ["a near reset", limit(NOW + 20 * MINUTE), true, NOW + 20 * MINUTE, 20 * MINUTE + SECOND],
    ["a far reset", limit(NOW + 5 * HOUR), true, NOW + 5 * HOUR, HOUR],
    ["a far reset with no bound", limit(NOW + 5 * HOUR), false, NOW + 5 * HOUR, 5 * HOUR + SECOND],
    ["a reset in the past", limit(NOW - 1), true, null, 30 * SECOND],
    ["a reset 35 days off", limit(NOW + 35 * DAY), true, NOW + 35 * DAY, HOUR],
    ["a reset further off", limit(NOW + 35 * DAY + 1), true, null, 30 * SECOND],
  ])("after %s", (_, trouble, bounded, resetsAt, pause) => {
    expect(afterLook(undefined, trouble, at(NOW, bounded))).toMatchObject({
      since: NOW,
      resetsAt,
      nextLook: NOW + pause,
    });
  });

  const standing = afterLook(undefined, limit(NOW + 90 * MINUTE), at(NOW));
  const hourOn = afterLook(standing, limit(), at(NOW + HOUR));
  test.each([
    ["keeps a reset that a look does not name", standing, limit(), HOUR, 90 * MINUTE + SECOND],
    ["takes a reset that a look names", standing, limit(NOW + 70 * MINUTE), HOUR, 70 * MINUTE + SECOND],
    ["starts the backoff afresh past the reset", hourOn, limit(), 91 * MINUTE, 91.5 * MINUTE],
    ["comes at once where a slow look straddled the reset", standing, limit(), 91 * MINUTE, 91 * MINUTE],
    ["forgets a reset when the kind changes", standing, outage, HOUR, HOUR + 30 * SECOND],
  ])("%s", (_, previous, trouble, after, next) => {
    expect(afterLook(previous, trouble, at(NOW + after))).toMatchObject({ since: NOW, nextLook: NOW + next });
  });
});

test.each([
  ["an outage beside a limit", limit(NOW + HOUR), outage, false],
  ["the same limit", limit(NOW + HOUR), limit(NOW + HOUR), false],
  ["a limit that names no reset", limit(NOW + HOUR), limit(), false],
  ["another reset", limit(NOW + HOUR), limit(NOW + DAY), true],
  ["a limit beside an outage", outage, limit(), true],
])("what a running agent meets: %s", (_, first, met, isNews) => {
  const standing = afterLook(undefined, first, at(NOW));
  expect(afterReport(standing, met, at(NOW + SECOND))).toMatchObject(isNews ? { ...met, since: NOW } : standing);
});

test.each([
  ["eight hours on", null, [], 8 * HOUR],
  ["eight hours on, with a reset inside them", NOW + 7 * HOUR, [], 8 * HOUR],
  ["at once, with a reset beyond them", NOW + 9 * HOUR, [], 0],
  ["later by a sleep", NOW + 9 * HOUR, [{ from: NOW + HOUR, to: NOW + 3 * HOUR }], 10 * HOUR],
  ["no later by a sleep before it", null, [{ from: NOW - DAY, to: NOW - HOUR }], 8 * HOUR],
])("patience ends %s", (_, reset, sleeps, after) => {
  expect(givesUpAt(afterLook(undefined, limit(reset), at(NOW, false)), waits.patience, sleeps)).toBe(NOW + after);
});

describe("any schedule of faults", () => {
  const look = fc.record({
    kind: fc.constantFrom("limit", "outage", "account", "queue"),
    resetIn: fc.option(fc.oneof(fc.integer({ min: -HOUR, max: 2 * HOUR }), fc.integer({ min: 0, max: 40 * DAY })), {
      freq: 2,
    }),
    takes: fc.integer({ min: 1, max: 2 * MINUTE }),
  });
  const schedules = fc.array(look, { minLength: 1, maxLength: 200, size: "max" });
  const options = { seed: 3, numRuns: 200 };

  function* follow(looks, bounded) {
    let previous: Wait | undefined;
    for (const { kind, resetIn, takes } of looks) {
      const began = previous?.nextLook ?? NOW;
      const now = began + takes;
      const resetsAt = kind === "limit" && resetIn !== null ? now + resetIn : null;
      const wait = afterLook(previous, { kind, reason: kind, resetsAt }, at(now, bounded));
      yield { previous, wait, began, now };
      previous = wait;
    }
  }

  test("under a bound keeps each gap within its cap, looks at each reset, and never spins", () => {
    const holds = (looks) =>
      [...follow(looks, true)].every(({ previous, wait, began, now }) => {
        const isOwed =
          previous?.resetsAt &&
          began < previous.resetsAt + SECOND &&
          wait.nextLook <= Math.max(now, previous.resetsAt + SECOND);
        return (
          wait.nextLook >= now &&
          wait.nextLook - (previous ? began : now) <= (wait.resetsAt ? waits.namedProbe : waits.cap) &&
          wait.nextLook <= (wait.resetsAt ?? Infinity) + 3 * SECOND &&
          (isOwed || wait.nextLook >= Math.min(now + waits.first, wait.resetsAt ?? Infinity))
        );
      });
    fc.assert(fc.property(schedules, holds), options);
  });

  test("with no bound gives up eight hours after the first failure, or at once for a reset beyond that", () => {
    const holds = (looks) => {
      const end = NOW + looks[0].takes + 8 * HOUR;
      return [...follow(looks, false)].every(
        ({ wait }) => givesUpAt(wait, waits.patience, []) === (wait.resetsAt > end ? end - 8 * HOUR : end),
      );
    };
    fc.assert(fc.property(schedules, holds), options);
  });

  test("finds a limit lifted within 3 s of a true reset, an hour of a late one, and 10 min otherwise", () => {
    const lengths = fc.integer({ min: MINUTE, max: 7 * DAY });
    const errors = fc.oneof(fc.constant(0), fc.constant(null), fc.integer({ min: -DAY, max: DAY }));
    const holds = (length, error, takes) => {
      const trouble = limit(error === null ? null : NOW + length + error);
      let wait = afterLook(undefined, trouble, at(NOW));
      while (wait.nextLook < NOW + length) wait = afterLook(wait, trouble, at(wait.nextLook + takes));
      return wait.nextLook - NOW - length <= (error === 0 ? 3 * SECOND : error > 0 ? HOUR : 10 * MINUTE);
    };
    fc.assert(fc.property(lengths, errors, fc.integer({ min: 1, max: 3 * SECOND }), holds), options);
  });
});
