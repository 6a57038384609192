import { expect, test } from "vitest";
import { limit } from "./clock/scenarios.ts";
import { gaps, simulate, starts } from "./clock/test-clock.ts";
import { DAY, HOUR, LATENCY, MINUTE, SECOND } from "./clock/world.ts";

const conversations = (world) => world.launchesOf("implementer").map(({ conversation }) => conversation);

test("after three outages every other look tries a new conversation", async () => {
  const { world } = await simulate({ spells: [{ kind: "outage", from: 0, to: 10 * MINUTE }] });
  expect(conversations(world)).toEqual(["new", "continue", "continue", "try-new", "continue", "try-new"]);
});

test("a limit that follows three outages continues its conversation", async () => {
  const { world } = await simulate({ spells: [{ kind: "outage", from: 0, to: 2 * MINUTE }, limit(20 * MINUTE, HOUR)] });
  expect(conversations(world)).toEqual(["new", "continue", "continue", "try-new", "continue"]);
});

test("a deadline is armed again for the time that the machine slept", async () => {
  const { world } = await simulate({
    fault: ({ role, startedAt }) => role === "implementer" && startedAt === 0 && "hang",
    events: [{ at: HOUR, act: (world) => world.sleep(5 * HOUR) }],
  });
  expect(world.launchesOf("implementer")).toMatchObject([
    { endsAt: 8 * HOUR },
    { startedAt: 8 * HOUR, conversation: "new" },
  ]);
});

test("a bound that passes during sleep ends the run on waking", async () => {
  const { ended, world } = await simulate({ until: HOUR, events: [{ at: MINUTE, act: (world) => world.sleep(DAY) }] });
  expect([ended, world.state.ending.at]).toEqual(["until", DAY + MINUTE]);
  expect(world.launchesOf("reviewer")).toEqual([]);
});

test("after three stuck lanes, lanes open one at a time, and the stuck get one more turn once one is through", async () => {
  const { world } = await simulate({
    until: DAY,
    issues: 6,
    rules: { lanes: 1, check: false, review: false },
    fault: ({ issue }, world) => (issue === "iss-2" || world.told("handed-back").length < 5) && "failed",
  });
  const opened = world.told("opened");
  expect(opened.map(({ issue }) => Number(issue.slice(4)))).toEqual([1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5]);
  const pauses = gaps(opened.map(({ at }) => at)).map((gap) => (gap - 6 * LATENCY) / SECOND);
  expect(pauses.slice(0, 5)).toEqual([0, 0, 30, 60, 120]);
  expect(world.state.handedBack).toMatchObject([{ issue: "iss-2", kind: "stuck" }]);
  expect(world.launches.filter(({ issue }) => issue === "iss-2")).toHaveLength(6);
  expect(world.state.landed).toHaveLength(5);
});

test("a claim that is lost during a wait stops its lane, and the other lane asks on", async () => {
  const events = [{ at: 30 * MINUTE, act: (world) => world.takeOver("iss-1") }];
  const { world } = await simulate({ until: 4.5 * HOUR, issues: 2, spells: [limit(0, 3 * HOUR)], events });
  expect(world.told("dropped")).toMatchObject([{ issue: "iss-1", at: HOUR }]);
  expect(starts(world.launches.filter(({ issue }) => issue === "iss-1"))).toEqual([0]);
  expect(world.state.landed).toEqual(["iss-2"]);
});

test("a probe that two lanes wait for goes on when the one that asked for it is stopped", async () => {
  const { world } = await simulate({
    until: 3 * HOUR,
    issues: 2,
    takes: { probe: MINUTE, implementer: HOUR - 30 * SECOND },
    fault: (launch) => {
      if (launch.role === "implementer" && launch.startedAt === 0)
        launch.outcome = { kind: "failed", reason: "it broke" };
      return false;
    },
    events: [{ at: MINUTE, act: (world) => world.takeOver("iss-1") }],
  });
  expect(world.launchesOf("probe")).toHaveLength(1);
  expect(world.state.landed).toEqual(["iss-2"]);
});

test("a lane that is stopped during its check leaves no check behind", async () => {
  const { world } = await simulate({
    until: 2 * HOUR,
    rules: { watch: true },
    takes: { implementer: 58 * MINUTE },
    events: [{ at: MINUTE, act: (world) => world.takeOver("iss-1") }],
  });
  expect(world.told("launch-ended").filter(({ role }) => role === "check")).toHaveLength(2);
  expect(world.launchesOf("reviewer")).toEqual([]);
});

test("a new claim is renewed in time beside a long one", async () => {
  const events = [
    { at: MINUTE, act: (world) => world.longClaims.add("iss-1") },
    { at: 2 * HOUR, act: (world) => world.open.add("iss-2") },
  ];
  const { world } = await simulate({ until: 7 * HOUR, spells: [limit(0, DAY)], events });
  expect(world.told("opened")).toMatchObject([{ issue: "iss-1" }, { issue: "iss-2", at: 2 * HOUR }]);
});

test("the wait for lost races ends once nothing is left to land", async () => {
  const { world } = await simulate({
    until: 2 * HOUR,
    rules: { watch: true },
    spells: [{ kind: "raced", from: 0, to: DAY }],
    events: [{ at: HOUR, act: (world) => world.takeOver("iss-1") }],
  });
  expect(world.told("wait-ended")).toMatchObject([{ owner: "races" }]);
});
