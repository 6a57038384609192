import { expect, test } from "vitest";
import { testWorld } from "../support/test-world.ts";

test("a saved lane follows the next run's settings and target, and what the person takes back stays out", async () => {
  const world = testWorld({
    issues: 3,
    plans: {
      "iss-2.implementer.1": "write; hand_back design-finding Which?",
      "iss-2.implementer": "await reverted; fixed",
      "iss-3.implementer": "await reverted; write; fixed",
      "iss-3.implementer.1": "speak; write; open edited; hang",
    },
  });
  world.sh("touch mistake.txt; git add -A; git commit -qm Mistake; touch iss-1.txt");
  await world.start("--no-review");
  await world.when(({ waits, handedBack }) => waits[0]?.reason.includes("in the way") && handedBack.length > 0);
  await world.opened("edited");
  await world.ok("stop");
  await world.ok("retry iss-2");

  world.sh("rm iss-1.txt; git switch -q abcd/iss-1");
  expect((await world.ok("drain --dry-run")).stdout).toContain("refused: abcd/iss-1 is checked out");

  world.sh("git switch -q main; git reset -q --hard HEAD~; git branch -qD abcd/iss-3");
  await world.start();
  await world.when(({ landed }) => landed.length === 1);
  expect(world.launches("reviewer")).toMatchObject([{ issue: "iss-1", resumed: "" }]);
  world.sh("git revert --no-edit HEAD");
  world.open("reverted");
  expect(await world.ended()).toMatchObject({ landed: ["iss-1", "iss-3", "iss-2"], lanes: [] });
  expect(world.launches().filter(({ resumed }) => resumed)).toEqual([]);
  expect(world.has("iss-2.txt")).toBe(true);
  expect(world.sh("git log --format=%s -- mistake.txt")).toBe("");
});
