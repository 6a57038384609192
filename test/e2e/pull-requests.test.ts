import { expect, test } from "vitest";
import { standInGitHub } from "../support/github/server.ts";
import { testWorld } from "../support/test-world.ts";
import { until } from "../support/world.ts";

const waitingFor = (world, pattern) =>
  world.when(({ waits }) => waits.some(({ kind, reason }) => pattern.test(`${kind}: ${reason}`)));

test("an outage of the API alone, a kill between push and pull request, and a conflict cost no work", async () => {
  const world = testWorld({
    origin: true,
    settings: { land: "pr", review: false },
    plans: { "implementer.2": "write iss-1.txt both; fixed" },
  });
  const github = await standInGitHub(world);
  github.trouble = (request) => request.startsWith("POST") && [502, { message: "Bad Gateway" }];
  await world.start();
  await waitingFor(world, /^outage: GitHub's API/);
  const pushed = github.tipOf("abcd/iss-1");
  const reset = Math.ceil(Date.now() / 1000) + 3600;
  const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
  github.trouble = () => [403, { message: "API rate limit exceeded" }, spent];
  await world.when(({ waits }) => waits.some(({ resetsAt }) => +new Date(resetsAt) === reset * 1000));
  await world.cutPower();

  const limits = [[403, { message: "You have exceeded a secondary rate limit" }, { "retry-after": "1" }]];
  github.trouble = () => limits.pop();
  github.ci = (commit) => ({ statuses: commit === pushed ? [{ context: "ci", state: "pending" }] : [] });
  await world.ok("resume", { env: { GH_TOKEN: undefined } });
  await world.ok("wake");
  await waitingFor(world, /^account: .*GH_TOKEN/);
  await world.ok("resume");
  await waitingFor(world, /^queue: .* its checks/);
  expect([github.headOf(github.pullOf("iss-1")), world.launches().length, limits]).toEqual([pushed, 1, []]);

  world.sh("echo theirs >iss-1.txt && git add iss-1.txt && git commit -qm Theirs && git push -q");
  expect(await world.ended()).toMatchObject({ ended: "empty", lanes: [{ issue: "iss-1" }], handedBack: [] });
  expect(world.launches()[1].brief).toContain("These files conflict");
  expect([github.pulls.length, github.git("show abcd/iss-1:iss-1.txt")]).toEqual([1, "both"]);
  expect(github.git("rev-list --count main..abcd/iss-1")).toBe("1");
});

test("auto-merge is pinned to the reviewed head, queues again three times, and leaves a person's commits alone", async () => {
  const world = testWorld({
    issues: 4,
    origin: true,
    settings: { land: "auto-merge", lanes: 4, review: false, openPullRequests: 3 },
    plans: { "iss-2.implementer.2": "open mending; await pushed; write iss-2.txt mended; fixed" },
  });
  const github = await standInGitHub(world);
  let red = "";
  github.queue = ({ branch }) => ({ "abcd/iss-3": "drops", "abcd/iss-4": "merges" })[branch];
  github.rules = ({ branch }) => (branch === "abcd/iss-2" ? "blocked" : "clean");
  const statuses = ["failure", "pending"].map((state) => ({ context: "ci", state }));
  github.ci = (commit) => ({ statuses: statuses.slice(commit === red ? 0 : 2) });
  const driving = world.drive();

  const pull = await until(() => github.pullOf("iss-2")?.autoMerge && github.pullOf("iss-2"));
  red = github.headOf(pull);
  expect(pull.autoMerge).toMatchObject({ expectedHeadOid: red, mergeMethod: "SQUASH" });
  await world.opened("mending");
  const theirs = github.git(`commit-tree ${red}^{tree} -p ${red} -m 'By a person'`);
  github.git(`update-ref refs/heads/abcd/iss-2 ${theirs}`);
  world.open("pushed");
  await driving;

  expect([github.headOf(pull), pull.autoMerge]).toEqual([theirs, undefined]);
  expect(github.pullOf("iss-3")).toMatchObject({ state: "open", enqueued: 4 });
  expect(github.pullOf("iss-4")).toMatchObject({ state: "closed", enqueued: 1 });
  expect(world.landed()).toEqual(["iss-1", "iss-4"]);
  expect(await world.status()).toMatchObject({ ended: "empty", landed: ["iss-1", "iss-4"], handedBack: [] });
  const opened = github.requests.flatMap((request) => request.match(/^20. (POST|PUT) pulls/)?.[1] ?? []);
  expect(opened.lastIndexOf("POST")).toBeGreaterThan(opened.indexOf("PUT"));
});

test("a lane on a red target becomes a pull request only once its tree passes, and catches up when it must", async () => {
  const world = testWorld({ origin: true, settings: { land: "auto-merge", review: false, check: "test -e mended" } });
  const github = await standInGitHub(world);
  await world.start();
  await world.when(({ lanes, waits }) => lanes[0]?.stage === "land" && waits.some(({ reason }) => /red/.test(reason)));
  expect(github.git("branch --list 'abcd/*'")).toBe("");
  const commit = (file) => world.sh(`touch ${file} && git add ${file} && git commit -qm ${file} && git push -q`);
  const has = (commit, file) => github.git(`ls-tree ${commit} ${file}`) !== "";
  github.rules = (pull) => (has(github.headOf(pull), "newer") ? "clean" : "behind");
  github.ci = (commit) => ({
    statuses: [
      { context: "lint", state: has(commit, "linted") ? "success" : "failure" },
      { context: "slow", state: has("main", "newer") ? "success" : "pending" },
    ],
  });
  Object.assign(github.settings, { allow_squash_merge: false, allow_rebase_merge: true });
  commit("mended");
  await until(() => github.pullOf("iss-1"));
  commit("linted");
  await until(() => has("abcd/iss-1", "linted"));
  commit("newer");
  expect(await world.ended()).toMatchObject({ ended: "empty", landed: ["iss-1"] });
  expect(world.launches()).toHaveLength(1);
  expect([world.landed(), github.git("rev-list --merges main")]).toEqual([["iss-1"], ""]);
});
