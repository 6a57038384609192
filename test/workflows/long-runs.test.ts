import { beforeAll, describe, expect, test } from "vitest";
import { hardDays, limit } from "./clock/scenarios.ts";
import { gaps, replay, simulate, starts } from "./clock/test-clock.ts";
import { DAY, HOUR, LATENCY, MINUTE, SECOND, type World } from "./clock/world.ts";

describe("a week of limits, wrong resets, an outage, a held queue and hangs", () => {
  const scenario = hardDays(7);
  const ofTheAccount = scenario.spells.filter(({ kind }) => kind !== "held");
  let ended: string;
  let world: World;
  beforeAll(async () => {
    ({ ended, world } = await simulate(scenario));
  }, 300_000);
  const resumedAfter = (time) => starts(world.launchesOf("implementer", "reviewer")).find((start) => start >= time);

  test("ends at the bound, with its lanes saved and its claims released", () => {
    expect([ended, world.state.ending.at]).toEqual(["until", 7 * DAY]);
    expect(world.state.saved.length).toBeGreaterThan(0);
    expect(world.claims.size).toBe(0);
    expect(world.state.landed.length).toBeGreaterThan(12);
  });

  test("leaves no gap between looks longer than its cap", () => {
    const asked = starts(world.launchesOf("implementer", "reviewer", "probe"));
    for (const { kind, from, to, names = 0 } of ofTheAccount) {
      const { since } = world.told("wait").find(({ at }) => at >= from);
      const looks = [since, ...asked.filter((at) => at > since && at < to), asked.find((at) => at >= to)];
      expect(looks.length).toBeGreaterThan(2);
      for (const [index, gap] of gaps(looks).entries())
        expect(gap).toBeLessThanOrEqual(kind === "limit" && looks[index] < names ? HOUR : 10 * MINUTE);
    }
    const { from, to } = scenario.spells.find(({ kind }) => kind === "held");
    const idle = world.told("wait").find(({ kind }) => kind === "queue").since;
    expect(idle - from).toBeLessThan(6 * HOUR);
    const looks = world.looksForWork.filter((at) => at >= idle && at <= to + 10 * MINUTE);
    expect(Math.max(...gaps(looks))).toBe(10 * MINUTE);
    expect(resumedAfter(to) - to).toBeLessThanOrEqual(10 * MINUTE);
  });

  test("resumes work within 5 s of a true reset, an hour of a late one, and 10 min otherwise", () => {
    for (const { to, names = 0 } of ofTheAccount) {
      const allowed = names === to ? 5 * SECOND : (names > to ? HOUR : 10 * MINUTE) + LATENCY;
      expect(resumedAfter(to) - to).toBeLessThanOrEqual(allowed);
    }
  });

  test("kills each hang at its deadline, and spends no attempt on a limit or an outage", () => {
    const hangs = world.launches.filter(({ outcome, endsAt }) => outcome.kind === "hang" && endsAt < 7 * DAY);
    expect(hangs.length).toBeGreaterThan(2);
    expect(new Set(hangs.map(({ startedAt, endsAt }) => endsAt - startedAt))).toEqual(new Set([HOUR]));
    expect(world.told("handed-back")).toEqual([]);
    const afresh = world.launchesOf("implementer").filter(({ conversation }) => conversation === "new");
    expect(afresh.length).toBe(new Set(afresh.map(({ issue }) => issue)).size);
  });

  test("leaves the evidence of one limit and one suspect failure", () => {
    expect(
      world
        .told("evidence")
        .map(({ file }) => file)
        .sort(),
    ).toEqual(["drive-limit.jsonl", "drive-suspect.jsonl"]);
    const { limit } = world.evidence;
    expect([limit[0], limit.at(-1)]).toMatchObject([
      { event: "limit", reset: 5 * HOUR },
      { event: "resumed", at: 5 * HOUR + SECOND + LATENCY },
    ]);
  });
});

test("over 30 days the history and the state stay flat, and lanes are carried across continuations", async () => {
  const { ended, world, histories } = await simulate({
    until: 30 * DAY,
    issues: 1000,
    rules: {
      review: false,
      lease: DAY,
      deadlines: { implementer: 2 * DAY, reviewer: HOUR, check: HOUR, probe: MINUTE },
    },
    takes: { implementer: 22 * HOUR },
    spells: [limit(3 * DAY, 4 * DAY), limit(20 * DAY, 21 * DAY)],
    queueEvery: 4,
  });
  expect(ended).toBe("until");
  const lengths = (await histories()).map(({ events }) => events.length);
  expect(lengths.length).toBeGreaterThan(1);
  expect(Math.max(...lengths)).toBeLessThan(2200);

  // Only the ids of what has landed, and the last hundred trees that passed, are kept.
  const largest = (from, to) =>
    Math.max(...world.stateSizes.filter(({ at }) => at >= from && at < to).map(({ bytes }) => bytes));
  expect(largest(23 * DAY, 30 * DAY) - largest(0, 7 * DAY)).toBeLessThan(55 * world.state.landed.length);
  const finished = world.launchesOf("implementer").filter(({ outcome }) => outcome.kind === "done");
  expect(finished.map(({ issue }) => issue).sort()).toEqual([...world.state.landed].sort());
  expect(
    world
      .told("launched")
      .map(({ key }) => key)
      .sort(),
  ).toEqual(world.launches.map(({ key }) => key).sort());
}, 300_000);

test("a recorded history replays, and one that the code would not have made does not", async () => {
  const { histories } = await simulate({ until: DAY, spells: [limit(10 * MINUTE, HOUR)], queueEvery: 1 });
  const [history] = await histories();
  await replay(history);
  history.events.find(
    (event) => event.activityTaskScheduledEventAttributes,
  ).activityTaskScheduledEventAttributes.activityType.name = "probe";
  await expect(replay(history)).rejects.toThrow(/nondeterminism/i);
});
