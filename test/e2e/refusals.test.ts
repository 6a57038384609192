import { expect, test } from "vitest";
import { testWorld } from "../support/test-world.ts";

test.each([
  ["no repository", "rm -rf .git", "", /not in a git repository[\s\S]*git init/],
  ["no commits", "rm -rf .git; git init -q", "", /no commits/],
  ["a detached HEAD", "git checkout -q --detach", "", /detached[\s\S]*git switch/],
  ["no identity", "rm ../home/.gitconfig", "", /no identity[\s\S]*user\.name/],
  ["no rule", "git rm -qr .abcd/development; git commit -qm x", "", /rule[\s\S]*abcd init/],
  ["no check", "git rm -q .abcd/drain.json; git commit -qm x", "", /no "check"[\s\S]*--no-check/],
  ["a bad setting", `echo '{"lanse": 2}' >../home/.config/abcd/drain.json`, "", /lanse[\s\S]*lanes/],
  [
    "a repository that sets the person's keys",
    `echo '{"billing": "api-key"}' >.abcd/drain.json; git commit -qam x`,
    "",
    /billing/,
  ],
  ["a bad flag", "", "--lanes 99", /--lanes[\s\S]*32/],
  ["an unknown flag", "", "--untill 8am", /--untill[\s\S]*--until/],
  ["a bound that has passed", "", "--until 2001-01-01", /passed/],
  ["--watch with no bound", "", "--watch", /--watch[\s\S]*--until/],
  ["an unknown issue", "", "--only iss-9", /iss-9/],
  ["an origin out of reach", "git remote add origin /nowhere", "", /origin cannot be reached/],
])("%s exits 2 with the cause and the mend, and changes nothing", async (_, change, flags, message) => {
  const world = testWorld();
  world.sh(change);
  const { code, stderr } = await world.abcd(`drain --drive --yes ${flags}`);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect([code, world.has("../state"), world.launches()]).toEqual([2, false, []]);
});

test("a dry run reports together all that would refuse the run, and starts nothing", async () => {
  const world = testWorld({ issues: 2, settings: { env: ["ANTHROPIC_API_KEY"] } });
  world.sh("rm ../bin/claude ../home/.gitconfig; ln -s $(which git) ../bin");
  const { stdout } = await world.ok("drain --dry-run --json --skip iss-1", { env: { PATH: `${world.root}/bin` } });
  const { dispositions, problems } = JSON.parse(stdout);
  expect(dispositions.map(({ id, outcome }) => [id, outcome])).toEqual([
    ["iss-2", "eligible"],
    ["iss-1", "skipped"],
  ]);
  expect(problems.join()).toMatch(/identity[\s\S]*Claude Code[\s\S]*ANTHROPIC_API_KEY/);
  expect([world.has("../state"), (await world.status()).state]).toEqual([false, "none"]);
});

test("founding rule 9: a run starts only on the person's own yes", async () => {
  const world = testWorld();
  expect(await world.abcd("drain --drive")).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
  expect(await world.abcd("drain --yes", { env: { ABCD_LAUNCH: "x" } })).toMatchObject({ code: 2 });
  expect(await world.abcd("resume")).toMatchObject({ code: 2 });
  for (const settings of ['{"yes": true}', '{"until": "3d"}']) {
    world.sh(`echo '${settings}' >.abcd/drain.json; git commit -qam x`);
    expect(await world.abcd("drain --no-check")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(".abcd/drain.json"),
    });
  }
  expect([world.has("../state"), world.launches()]).toEqual([false, []]);
});

test("a first launch that shows no login ends the run as refused", async () => {
  const world = testWorld({ plans: { implementer: "logged_out" } });
  expect(await world.abcd("drain --drive --yes --until 1h")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("login"),
  });
  expect(await world.status()).toMatchObject({ ended: "refused", handedBack: [] });
});

test("abcd check runs setup and check on the target's tip, and shows their output", async () => {
  const world = testWorld({ files: { "a.txt": "committed" }, settings: { setup: "echo readied", check: "cat a.txt" } });
  world.write("a.txt", "edited");
  expect((await world.ok("check")).stdout).toMatch(/readied\ncommitted\nmain at \w+ passes/);
  expect(await world.abcd(["check", "--check", "exit 7"])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("status 7"),
  });
  expect(world.sh("git worktree list | tail -n +2")).toBe("");
});

test("retry is refused while origin is out of reach", async () => {
  const world = testWorld({ origin: true });
  world.sh("mv ../origin.git ../gone.git");
  const { code, stderr } = await world.abcd("retry iss-1 --fresh");
  expect([code, stderr]).toEqual([2, expect.stringContaining("origin cannot be reached")]);
});
