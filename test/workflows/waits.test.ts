import { describe, expect, test } from "vitest";
import { limit } from "./clock/scenarios.ts";
import { gaps, simulate, starts } from "./clock/test-clock.ts";
import { DAY, HOUR, LATENCY, MINUTE, SECOND, type Spell } from "./clock/world.ts";

const spell = (kind: Spell["kind"], from: number, to: number): Spell => ({ kind, from, to });
const EACH_KIND = [
  ["limit", "limit"],
  ["outage", "outage"],
  ["account", "account"],
  ["held", "queue"],
  ["offline", "outage"],
] as const;

describe("with a bound", () => {
  test.each(EACH_KIND)(
    "founding rule 2: no %s spell ends the run, and it is waited out in view",
    async (cause, kind) => {
      const { ended, world } = await simulate({ until: DAY, spells: [spell(cause, 0, 9 * HOUR)] });
      expect([ended, world.state.landed]).toEqual(["empty", ["iss-1"]]);
      expect(world.told("wait")).toMatchObject([{ kind }]);
      const looks = ["held", "offline"].includes(cause)
        ? world.looksForWork
        : starts(world.launchesOf("implementer", "probe"));
      expect(Math.max(...gaps(looks.filter((at) => at <= 9 * HOUR + 10 * MINUTE)))).toBe(10 * MINUTE);
    },
  );

  test("founding rule 5: under the bound a limit is asked about with a probe, and the conversation goes on", async () => {
    const { world } = await simulate({ until: DAY, spells: [limit(10 * MINUTE, HOUR, null)] });
    const meanwhile = world.launches.filter(({ startedAt }) => startedAt > 10 * MINUTE && startedAt < HOUR);
    expect(new Set(meanwhile.map(({ role }) => role))).toEqual(new Set(["probe"]));
    expect(world.launchesOf("implementer").map(({ conversation }) => conversation)).toEqual(["new", "continue"]);
  });

  test("founding rule 6: with no reset, probes come on a capped backoff", async () => {
    const { world } = await simulate({ until: DAY, spells: [limit(0, 40 * MINUTE, null)] });
    const pauses = gaps([0, ...starts(world.launchesOf("probe"))]).map((gap) => gap / SECOND);
    expect(pauses).toEqual([32, 62, 122, 242, 482, 600, 600, 600]);
  });

  test("founding rule 6: with a reset, probes come hourly and at the reset", async () => {
    const { world } = await simulate({ until: DAY, spells: [limit(0, 2.5 * HOUR)] });
    expect(starts(world.launchesOf("probe"))).toEqual([HOUR + LATENCY, 2 * HOUR + LATENCY, 2.5 * HOUR + SECOND]);
  });

  test("a probe that is refused just before the reset does not put off the one after it", async () => {
    const reset = HOUR + LATENCY + SECOND;
    const { world } = await simulate({ until: DAY, spells: [limit(0, reset)] });
    expect(world.launchesOf("implementer")[1].startedAt - reset).toBeLessThanOrEqual(5 * SECOND);
  });

  test("a weekly limit that eight lanes meet is one wait with one asker", async () => {
    const { world } = await simulate({
      until: 20 * HOUR,
      issues: 20,
      rules: { lanes: 8 },
      spells: [limit(10 * MINUTE, 6 * DAY)],
    });
    expect(world.told("wait")).toMatchObject([{ owner: "account", kind: "limit", resetsAt: 6 * DAY }]);
    expect(gaps(starts(world.launchesOf("probe")))).toEqual(Array(18).fill(HOUR));
    expect(world.launchesOf("implementer")).toHaveLength(8);
    expect(world.state.saved.filter(({ continues }) => continues)).toHaveLength(8);
  });

  test("three broken probes give way to the lane's own launch", async () => {
    const fault = ({ role }) => role === "probe" && "failed";
    const { world } = await simulate({ until: DAY, spells: [limit(0, 10 * MINUTE, null)], fault });
    const asked = world.launchesOf("implementer", "probe").map(({ role }) => role);
    expect(asked).toEqual(["implementer", "probe", "probe", "probe", "implementer", "implementer"]);
    expect(world.state.landed).toEqual(["iss-1"]);
  });

  test("a hang that the probe shows to be a limit spends no attempt", async () => {
    const fault = ({ role, startedAt }) => role === "implementer" && startedAt < 12 * HOUR && "hang";
    const spells = [1, 2, 3].map((turn) => limit(turn * 4 * HOUR - 90 * MINUTE, turn * 4 * HOUR));
    const { world } = await simulate({ until: DAY, spells, fault });
    expect(world.launches.filter(({ outcome }) => outcome.kind === "hang")).toHaveLength(3);
    expect(world.state.landed).toEqual(["iss-1"]);
  });

  test("abcd wake brings the next look forward", async () => {
    const events = [{ at: 20 * MINUTE, act: ({ news, now }) => Object.assign(news, { wokenAt: now }) }];
    const { world } = await simulate({ until: DAY, spells: [limit(0, 15 * MINUTE, 5 * HOUR)], events });
    expect(starts(world.launchesOf("probe"))).toEqual([20 * MINUTE]);
  });
});

describe("with no bound", () => {
  test.each(EACH_KIND)("founding rule 3: a spell of %s ends the run after eight hours", async (cause, kind) => {
    const { ended, world } = await simulate({ spells: [spell(cause, 0, 9 * HOUR)] });
    expect([ended, world.state.ending.at]).toEqual([kind, world.told("wait")[0].since + 8 * HOUR]);
  });

  test("founding rule 5: a limit is never probed; the lane's own work starts at the reset", async () => {
    const { world } = await simulate({ spells: [limit(0, 5 * HOUR)] });
    expect(starts(world.launchesOf("implementer", "probe"))).toEqual([0, 5 * HOUR + SECOND]);
    expect(world.state.landed).toEqual(["iss-1"]);
  });

  test("a reset beyond the patience ends the run now, naming it, with its evidence whole", async () => {
    const { ended, world } = await simulate({ spells: [limit(0, 3 * DAY)] });
    expect([ended, world.state.ending.at]).toEqual(["limit", LATENCY]);
    expect(world.state.ending.detail).toContain(new Date(3 * DAY).toISOString());
    expect(world.evidence.limit).toMatchObject([{ event: "limit" }, { event: "decided", decided: "end the run" }]);
    expect(world.told("evidence")).toHaveLength(1);
    expect(world.state.saved).toMatchObject([{ continues: true }]);
  });

  test("patience runs across kinds, and time asleep does not count", async () => {
    const spells = [limit(0, 4 * HOUR), spell("outage", 4 * HOUR, 2 * DAY)];
    const { ended, world } = await simulate({
      spells,
      events: [{ at: 5 * HOUR, act: (world) => world.sleep(10 * HOUR) }],
    });
    expect([ended, world.state.ending.at]).toEqual(["outage", LATENCY + 18 * HOUR]);
  });

  test("a bound set during a wait lifts the eight hours", async () => {
    const events = [{ at: HOUR, act: ({ news }) => Object.assign(news, { until: 10 * HOUR }) }];
    const { ended, world } = await simulate({ spells: [limit(0, DAY, 7 * HOUR)], events });
    expect([ended, world.state.ending.at]).toEqual(["until", 10 * HOUR]);
  });

  test("lanes take turns to ask, and all go on at the first answer", async () => {
    const { world } = await simulate({ issues: 2, spells: [spell("outage", 0, 5 * MINUTE)] });
    const [, , ...looks] = world.launchesOf("implementer");
    expect(looks.map(({ issue }) => issue)).toEqual(["iss-1", "iss-2", "iss-1", "iss-2", "iss-1"]);
    expect(gaps(starts(looks)).at(-1)).toBe(LATENCY);
  });
});
