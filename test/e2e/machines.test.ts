import { expect, test } from "vitest";
import { testWorld } from "../support/test-world.ts";
import { record, recordPath } from "../support/world.ts";

/** Puts another drain's claim on origin, on top of whatever is there. */
function claimElsewhere(world, name, seconds, footprint = "none") {
  const stamp = (from) => new Date(Date.now() + from * 1000).toISOString().replace(/\.\d+/, "");
  const trailers = `Abcd-Holder: someone\nAbcd-Footprint: ${footprint}\nAbcd-Claimed-At: ${stamp(-3600)}\nAbcd-Expires-At: ${stamp(seconds)}`;
  const ref = `refs/heads/abcd-reserved/${name}`;
  const commit = `git commit-tree $(git mktree </dev/null) $(git for-each-ref --format='-p %(objectname)' ${ref}) -m 'abcd reservation' -m '${trailers}'`;
  world.sh(`until git update-ref ${ref} $(${commit}); do :; done`, world.target);
}

test("two checkouts drain one origin with no issue worked twice", async () => {
  const world = testWorld({
    issues: 10,
    origin: true,
    settings: { lanes: 2, review: false },
    plans: { implementer: "await go; write; fixed" },
  });
  const other = world.clone("other");
  const runs = Promise.all([world.drive("--until 1h"), world.drive("--until 1h", other)]);
  await world.when(() => world.launches().length === 4);
  world.open("go");
  await runs;
  expect([new Set(world.landed()).size, world.landed().length, world.launches().length]).toEqual([10, 10, 10]);
});

test("the original's claims, footprints and release cuts are honoured, and a lapsed claim is taken over", async () => {
  const world = testWorld({
    issues: 3,
    origin: true,
    files: { "src/a.txt": "", [recordPath(2)]: record(2, { found_at: "src/a.txt" }) },
  });
  claimElsewhere(world, "iss-1", 3600, "src");
  claimElsewhere(world, "iss-3", -600);
  claimElsewhere(world, "rel-v1.0.0", 3600);
  await world.start();
  await world.when(({ waits }) => waits[0]?.reason.includes("v1.0.0 is being cut"));
  claimElsewhere(world, "rel-v1.0.0", -600);
  await world.when(
    ({ waits, landed }) => landed.join() === "iss-3" && waits[0]?.reason.includes("held elsewhere (2 issues)"),
  );
  claimElsewhere(world, "iss-1", -600, "src");
  expect((await world.ended()).landed).toHaveLength(3);
});

test("a lane whose claim is taken stops spending, keeps its work, and leaves the other's claim alone", async () => {
  const world = testWorld({
    origin: true,
    settings: { lease: "4s" },
    plans: { implementer: "write half.txt; open edited; hang" },
  });
  await world.start();
  await world.opened("edited");
  claimElsewhere(world, "iss-1", 3600);
  expect(await world.when(({ state }) => state === "waiting")).toMatchObject({ lanes: [], waits: [{ kind: "queue" }] });
  expect(world.processes().map(({ pid }) => pid)).not.toContain(world.launches()[0].pid);
  expect(world.sh("git show abcd/iss-1:half.txt")).toBe("fixed");
  await world.ok("stop");
  expect(world.claim("iss-1")).toContain("Abcd-Holder: someone");
});

test("a lane whose issue someone finishes is dropped before its review", async () => {
  const world = testWorld({ plans: { implementer: "open begun; await go; write; fixed" } });
  await world.start();
  await world.opened("begun");
  world.sh(`mkdir .abcd/work/issues/wontfix; git mv ${recordPath(1)} ${recordPath(1, "wontfix")}; git commit -qm No`);
  world.open("go");
  expect(await world.ended()).toMatchObject({ landed: [], handedBack: [], lanes: [] });
  expect([world.launches().length, world.sh("git show abcd/iss-1:iss-1.txt")]).toEqual([1, "fixed"]);
});
