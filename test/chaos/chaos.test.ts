import { expect, test } from "vitest";
import { playRound } from "./round.ts";

test.each([1, 2, 3])("a drain under the blows of seed %i loses nothing and leaves nothing behind", async (seed) => {
  const { dealt, faults, folder } = await playRound(seed);
  expect(faults, `Kept: ${folder}`).toEqual([]);
  expect(dealt).not.toEqual([]);
});
