import path from "node:path";
import { expect, test } from "vitest";
import { Notebook } from "../../activities/lanes/notes.ts";
import { hasEnded, readCheckpoint } from "../../activities/run/checkpoint.ts";
import { readRunFile } from "../../activities/run/run-file.ts";
import { Worktrees } from "../../activities/worktrees/pool.ts";

// test/support/record-format.ts makes the fixture.
test("what a stopped run of format 1 left can be opened", () => {
  const folder = path.join(import.meta.dirname, "../fixtures/format-1");
  const run = readRunFile(folder);
  expect(run).toMatchObject({ root: "/example/repo", target: "main", orders: { stop: "now" } });

  const state = readCheckpoint(run);
  expect(hasEnded(state)).toBe(true);
  expect(state).toMatchObject({ landed: ["iss-1"], saved: [{ issue: "iss-2", stage: "implement", rounds: 1 }] });
  expect(new Notebook(folder).read("iss-2")).toMatchObject({
    conversation: expect.any(String),
    feedback: { cause: "review", text: "- Add the other half" },
  });
  // Listing the worktrees reads each slot's files.
  expect(new Worktrees(run).all().map(({ number }) => number)).toContain(state.saved[0].slot);
});
