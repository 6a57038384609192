import { afterAll, beforeAll, expect } from "vitest";
import { type Clock, startClock } from "./clock.ts";
import type { Scenario } from "./world.ts";

let clock: Clock;
beforeAll(async () => {
  clock = await startClock();
});
afterAll(() => clock?.stop());

/** Also holds the run to what is true of every run: no claim lapses, and no launch is doubled or left running. */
export async function simulate(scenario: Scenario) {
  const result = await clock.simulate(scenario);
  expect(result.world.breaches).toEqual([]);
  expect(result.world.launches.filter(({ endsAt }) => endsAt > result.world.now)).toEqual([]);
  return result;
}

export const replay = (history) => clock.replay(history);

export const gaps = (times: number[]) => times.slice(1).map((time, index) => time - times[index]);
export const starts = (launches: { startedAt: number }[]) => launches.map(({ startedAt }) => startedAt);
