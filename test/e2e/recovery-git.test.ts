import { expect, test } from "vitest";
import { expectFinish, MIDWAY, midway } from "../support/midway.ts";
import { testWorld } from "../support/test-world.ts";
import { recordPath } from "../support/world.ts";

const HANG = 'touch "$WORLD/gates/cut"; exec sleep 600';

/** Drains, with `instead` run in the place of the first git whose arguments hold `words`. */
async function drainWith(world, words, instead) {
  const lines = [
    `#!/bin/bash\nWORLD='${world.root}' GIT='${world.sh("command -v git")}'`,
    `if [[ "$*" == *'${words}'* ]] && mkdir "$WORLD/met" 2>/dev/null; then\n${instead}\nfi`,
    'exec "$GIT" "$@"',
  ];
  world.write("../bin/git", lines.join("\n"), 0o755);
  world.open("go");
  await world.start();
}

async function cutAndResume(world) {
  await world.opened("cut");
  await world.cutPower();
  await world.ok("resume");
}

test("lock files that a kill left are cleared", async () => {
  const world = await midway({ origin: true });
  await world.cutPower();
  world.sh(`for tree in .git/worktrees/*; do touch $tree/index.lock $tree/HEAD.lock; done
    mkdir -p .git/refs/heads/abcd
    touch .git/packed-refs.lock .git/refs/heads/abcd/iss-1.lock .git/refs/abcd/origin/target.lock`);
  await world.ok("resume");
  await expectFinish(world, 2);
  expect(world.sh("find .git -name '*.lock'")).toBe("");
});

test("half a worktree is made again", async () => {
  const world = testWorld({ origin: true, plans: MIDWAY });
  // As git leaves it before it has written which commit the worktree is at.
  const half = `"$GIT" "$@"; for tree in '${world.repo}'/.git/worktrees/*; do
    echo initializing >$tree/locked; printf '%040d\\n' 0 >$tree/HEAD; : >$tree/commondir; done`;
  await drainWith(world, "worktree add", `${half}; ${HANG}`);
  await cutAndResume(world);
  await expectFinish(world, 1);
  expect(world.sh("git fsck --no-dangling 2>&1; git worktree list").split("\n")).toHaveLength(1);
});

test("half a fast-forward of the person's checkout is finished, and their own edits are kept", async () => {
  const world = testWorld({ plans: MIDWAY, files: { "mine.txt": "old", "staged.txt": "old" } });
  world.sh("echo new | tee mine.txt staged.txt untracked.txt && git add staged.txt");
  const half = `touch .git/index.lock; rm ${recordPath(1)}; echo fixed >half.txt; printf fi >iss-1.txt`;
  await drainWith(world, "--ff-only", `${half}; ${HANG}`);
  await cutAndResume(world);
  await expectFinish(world, 1);
  expect(world.sh("git status --porcelain")).toBe("M mine.txt\nM  staged.txt\n?? untracked.txt");
  expect(world.sh("cat mine.txt staged.txt untracked.txt iss-1.txt")).toBe("new\nnew\nnew\nfixed");
});

test.each([
  ["the connection", "exit 128"],
  ["a power cut", HANG],
])("a push whose answer was lost with %s is found to have landed", async (_, then) => {
  const world = testWorld({ origin: true, plans: MIDWAY });
  await drainWith(world, ":refs/heads/main", `"$GIT" "$@" &>/dev/null; ${then}`);
  if (then === HANG) await cutAndResume(world);
  await expectFinish(world, 1);
  expect(world.has("../met")).toBe(true);
});
