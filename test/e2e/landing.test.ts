import { expect, test } from "vitest";
import { testWorld } from "../support/test-world.ts";
import { record, recordPath } from "../support/world.ts";

/** Every lane starts from the same commit. */
const together = (count, plan) =>
  `open $issue; ${Array.from({ length: count }, (_, n) => `await iss-${n + 1};`).join(" ")} ${plan}`;

test("sixteen lanes start at once, each in a worktree and slot of its own, and every tip has passed", async () => {
  const world = testWorld({
    issues: 16,
    origin: true,
    settings: {
      lanes: 16,
      checks: 2,
      review: false,
      check: "mkdir $WORLD/slot-$ABCD_SLOT && git write-tree >>$WORLD/passed && rmdir $WORLD/slot-$ABCD_SLOT",
    },
    plans: { implementer: together(16, "write; fixed") },
  });
  world.sh("git config core.logAllRefUpdates true", world.target);
  await world.drive("--max 16");
  expect(new Set(world.landed()).size).toBe(16);
  expect(new Set(world.launches().map(({ env }) => env.match(/ABCD_SLOT="(\d+)/)[1])).size).toBe(16);
  const tips = world.sh("git log -g --format=%T main", world.target).split("\n");
  expect(world.read("../passed").split("\n")).toEqual(expect.arrayContaining(tips));
});

test("two lanes that pass alone and fail together never both land", async () => {
  const world = testWorld({
    issues: 3,
    settings: { lanes: 3, fixRounds: 1, check: "! ls iss-1.txt iss-2.txt" },
    plans: { implementer: together(3, "write; fixed") },
  });
  await world.drive();
  const { landed, handedBack } = await world.status();
  expect(landed).toHaveLength(2);
  expect(handedBack).toMatchObject([{ issue: expect.stringMatching(/iss-[12]/), kind: "unachievable" }]);
  world.sh("! ls iss-1.txt iss-2.txt");
});

test("a conflict goes back to the implementer with the target merged in, and markers do not pass", async () => {
  const world = testWorld({
    issues: 2,
    files: { "shared.txt": "start\n" },
    settings: { lanes: 2 },
    plans: {
      "implementer.1": together(2, "write shared.txt $issue; fixed"),
      "implementer.2": "fixed",
      "implementer.3": "grep iss- shared.txt | sort >both; mv both shared.txt; fixed",
    },
  });
  await world.drive();
  expect(world.read("shared.txt")).toBe("iss-1\niss-2\n");
  expect(world.launches("implementer")[2].brief).toMatch(/conflict[\s\S]*shared\.txt/);
  expect(world.sh("git rev-list --count HEAD")).toBe("3");
});

test("while the target is red no lane is blamed, and lanes that make it pass together land", async () => {
  const world = testWorld({ issues: 2, settings: { check: "ls iss-1.txt iss-2.txt", fixRounds: 0 } });
  const { stdout } = await world.drive();
  expect(stdout).toContain("the target is red");
  expect(await world.status()).toMatchObject({ landed: ["iss-1", "iss-2"], handedBack: [] });
});

test("a red target that someone mends lets the waiting lane land, beside the issue that they filed", async () => {
  const world = testWorld({ settings: { check: "test -e mended" } });
  await world.start("--until 1h");
  await world.when(({ state, lanes }) => state === "waiting" && lanes[0]?.stage === "land");
  world.write(recordPath(2), record(2, { severity: "major" }));
  world.sh("touch mended; git add -A; git commit -qm Mend");
  expect(await world.ended()).toMatchObject({ landed: ["iss-1"] });
  expect([world.has(recordPath(2)), world.launches("implementer").length]).toEqual([true, 1]);
});

test("the person's edits, untracked and ignored files are kept, and landing waits where they are in the way", async () => {
  const world = testWorld({ files: { "mine.txt": "old\n" } });
  world.sh("echo edited >mine.txt; echo note >note.txt; echo precious >iss-1.txt; git config merge.autoStash true");
  world.sh("git config core.excludesFile ../ignore");
  world.write("../ignore", "iss-1.txt");
  await world.start();
  const waiting = await world.when(({ waits }) => waits.length > 0);
  expect(waiting).toMatchObject({
    landed: [],
    waits: [{ kind: "queue", reason: expect.stringContaining("iss-1.txt") }],
  });
  world.sh("mv iss-1.txt ../precious; git add note.txt; git commit -qm Note");
  await world.ended();
  expect(["mine.txt", "note.txt", "../precious", "iss-1.txt"].map(world.read)).toEqual([
    "edited\n",
    "note\n",
    "precious\n",
    "fixed\n",
  ]);
});

test("a target that is no longer checked out moves without touching the working tree", async () => {
  const world = testWorld({ plans: { implementer: "await go; write; fixed" } });
  await world.start();
  world.sh("git switch -qc elsewhere");
  world.open("go");
  await world.ended();
  expect([world.landed(), world.has("iss-1.txt")]).toEqual([["iss-1"], false]);
});

test("a target that keeps moving, far ahead of the checkout, is a wait and costs no new review", async () => {
  const move = "cd $WORLD/other && git pull -q && git commit -q --allow-empty -m Move && git push -q";
  const world = testWorld({
    origin: true,
    settings: {
      check: `test -e iss-1.txt && ! test -e $WORLD/gates/still || exit 0; echo $$ >$WORLD/other/n; git -C $WORLD/other add n; ${move}`,
    },
  });
  world.sh("for n in $(seq 100); do git commit -q --allow-empty -m $n; done; git push -q", world.clone("other").cwd);
  await world.start();
  await world.when(({ waits }) => waits[0]?.reason.includes("keeps moving"));
  world.open("still");
  expect(await world.ended()).toMatchObject({ landed: ["iss-1"] });
  expect(world.launches().map(({ role }) => role)).toEqual(["implementer", "reviewer"]);
});

test("a refusal by origin's rules is a queue wait that quotes it, and a branch that the person uses is kept", async () => {
  const world = testWorld({ origin: true });
  const hook = `#!/bin/sh\n[ "$1" != refs/heads/main ] || [ -e ${world.root}/gates/thaw ] || { echo Code freeze; exit 1; }\n`;
  world.write("../origin.git/hooks/update", hook, 0o755);
  await world.start();
  const { waits } = await world.when(({ waits }) => waits.length > 0);
  expect(waits).toMatchObject([{ kind: "queue", reason: expect.stringContaining("Code freeze") }]);

  // What is added too late to land keeps the branch, which must not pass for a landing once that is reverted.
  world.sh("git switch -q abcd/iss-1; touch late.txt; git add -A; git commit -qm Late; git switch -q main");
  world.open("thaw");
  expect(await world.ended()).toMatchObject({ landed: ["iss-1"] });
  world.sh("git pull -q; git revert --no-edit HEAD; git push -q");
  world.sh("git switch -q abcd/iss-1");
  await world.drive();
  expect(world.sh("git show main:late.txt main:iss-1.txt", world.target)).toBe("fixed");
  expect(world.sh("git branch --list 'abcd/*'")).toBe("* abcd/iss-1");
});
