import { expect, test } from "vitest";
import { testWorld } from "../support/test-world.ts";
import { record, recordPath, until } from "../support/world.ts";

test.each([false, true])("each issue lands as one commit and nothing is left behind (origin: %s)", async (origin) => {
  const world = testWorld({
    origin,
    files: {
      [recordPath(2)]: record(2, { blocked_by: "[iss-3]" }),
      [recordPath(3)]: record(3),
      "AGENTS.md": "Be brief.",
    },
    plans: {
      "iss-1.implementer": "write; git add -A; git commit -qm mine; fixed 'Fixes #9 for @someone, like iss-3.'",
    },
  });
  const before = world.sh("git rev-parse HEAD");
  const { stdout, stderr } = await world.drive("--json");

  expect(stderr).toContain("UNCONFINED");
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toMatchObject({ event: "ended", ended: "empty" });
  expect(world.landed()).toEqual(["iss-1", "iss-3", "iss-2"]);
  expect(world.sh("git log -1 --format=%B main~2", world.target)).toBe(
    "fix(iss-1): Task 1 is not done\n\nFixes (see) #9 for `@someone`, like iss-3.\n\nResolves: iss-1\nRefs: iss-3\nAssisted-by: Claude:scripted",
  );
  expect(world.sh("git show --format= --name-only --no-renames main", world.target).split("\n")).toEqual([
    recordPath(2),
    recordPath(2, "resolved"),
    "iss-2.txt",
  ]);
  expect(world.launches()[0].brief).toContain("Be brief.");
  expect(world.sh("git rev-parse HEAD") === before).toBe(origin);
  expect(world.sh("git status --porcelain; git worktree list | tail -n +2")).toBe("");
  expect(world.sh("git for-each-ref refs/heads/abcd refs/heads/abcd-reserved refs/abcd/reserved", world.target)).toBe(
    "",
  );
  await until(() => world.processes().length === 0);
});

test("a failed check and a reviewer's findings go back to the implementer", async () => {
  const world = testWorld({
    settings: { check: "! grep -s broken iss-1.txt" },
    plans: {
      "implementer.1": "write iss-1.txt 'broken thing'; fixed",
      "reviewer.1": "write stray.txt; ask_for 'Name it better'",
    },
  });
  await world.drive();
  const [, afterCheck, afterReview] = world.launches("implementer");
  expect(afterCheck.brief).toContain("broken thing");
  expect(afterReview.brief).toContain("Name it better");
  expect(world.launches("reviewer")[0].brief).toContain("+fixed");
  expect(world.landed()).toEqual(["iss-1"]);
});

test("hand-backs keep their work, and all but stuck stand until retried or edited", async () => {
  const world = testWorld({
    issues: 4,
    origin: true,
    settings: { lanes: 2, fixRounds: 1, check: "! test -e bad" },
    plans: {
      "iss-1.implementer": "write; hand_back design-finding 'Which design?'",
      "iss-2.implementer": "write bad $turn; fixed",
      "iss-3.implementer": "mkdir -p .github/workflows; write .github/workflows/ci.yml; fixed",
      "iss-4.implementer": "fixed",
    },
  });
  await world.drive();
  const kinds = Object.fromEntries((await world.status()).handedBack.map(({ issue, kind }) => [issue, kind]));
  expect(kinds).toEqual({
    "iss-1": "design-finding",
    "iss-2": "unachievable",
    "iss-3": "trust-rule",
    "iss-4": "stuck",
  });
  expect(world.sh("git branch --list 'abcd/*' --format='%(refname:short)'")).toBe("abcd/iss-1\nabcd/iss-2\nabcd/iss-3");
  expect(world.claim("iss-1")).toContain(`Abcd-Record: ${world.sh(`git rev-parse HEAD:${recordPath(1)}`)}`);
  expect(world.claim("iss-4")).not.toContain("Handed-Back");

  world.sh("rm ../plans/iss-*");
  world.sh(`echo More >>${recordPath(1)} && git commit -qam Decide && git push -q`);
  await world.ok("retry iss-2 --fresh");
  await world.drive();
  expect(world.landed().sort()).toEqual(["iss-1", "iss-2", "iss-4"]);
  expect(world.launches("implementer").findLast(({ issue }) => issue === "iss-1").brief).toContain("iss-1.txt |");
});

test("what setup and copy make is never committed, stays for the next lane, and hides no work", async () => {
  const world = testWorld({
    issues: 3,
    files: { "lock.txt": "1\n", ".gitignore": "built\n" },
    settings: {
      copy: ["conf/.env"],
      setup:
        "test -d deps || echo cold >>$WORLD/cold; mkdir -p deps; for n in $(seq 30); do : >deps/$n; done; echo 2 >lock.txt",
      check: "test -e conf/.env && test -e deps/1 && ! test -e built && : >built",
    },
    plans: { implementer: "write; write conf/$issue; write deps/new; write built; git add -f conf/.env; fixed" },
  });
  world.write("conf/.env", "KEY=1");
  await world.drive();
  expect(world.sh("git diff --name-only HEAD~3 -- . ':!.abcd'").split("\n")).toEqual([
    "conf/iss-1",
    "conf/iss-2",
    "conf/iss-3",
    "iss-1.txt",
    "iss-2.txt",
    "iss-3.txt",
  ]);
  expect(world.read("../cold").split("\n").length - 1).toBeLessThanOrEqual(3);
});

test("--max, --only and --skip choose what is taken, and a bad record costs only itself", async () => {
  const world = testWorld({ issues: 5, files: { [recordPath(1)]: record(1, { severity: "huge" }) } });
  await world.drive("--max 1 --skip iss-2");
  expect(await world.status()).toMatchObject({ ended: "cap", landed: ["iss-3"] });
  await world.drive("--only iss-5");
  expect(world.landed()).toEqual(["iss-3", "iss-5"]);
});

test("launches get an allow-listed environment, and no key unless it is asked for", async () => {
  const world = testWorld({ settings: { env: ["WANTED"], check: "test $CI = true && env >$WORLD/check-env" } });
  const env = {
    ANTHROPIC_API_KEY: "decoy-key",
    GH_TOKEN: "decoy-token",
    SSH_AUTH_SOCK: "decoy-agent",
    OTHER: "decoy",
    WANTED: "yes",
  };
  await world.drive("", { env });
  for (const seen of [world.launches()[0].env, world.read("../check-env")]) {
    expect(seen).not.toContain("decoy");
    expect(seen).toMatch(/WANTED="?yes/);
    expect(seen).toMatch(/ABCD_SLOT="?\d/);
  }
});

test("a setup that fails on the target is waited out, and blames no lane", async () => {
  const world = testWorld({ settings: { setup: "test -e $WORLD/gates/registry || { echo registry down; exit 1; }" } });
  await world.start();
  const { waits } = await world.when(({ waits }) => waits.length > 0);
  expect(waits[0]).toMatchObject({ kind: "outage", reason: expect.stringContaining("registry down") });
  world.open("registry");
  expect(await world.ended()).toMatchObject({ landed: ["iss-1"], handedBack: [] });
});
