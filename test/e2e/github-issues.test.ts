import { expect, test } from "vitest";
import { standInGitHub, TOKEN } from "../support/github/server.ts";
import { testWorld } from "../support/test-world.ts";
import { until } from "../support/world.ts";

const FLAGS = "--source github --check true";

async function plainClone(options = {}) {
  const world = testWorld({ issues: 0, origin: true, files: { "README.md": "An app\n" }, ...options });
  world.sh("git rm -qr .abcd && git commit -qm 'Do without a ledger' && git push -q");
  return { world, github: await standInGitHub(world) };
}
const dryRun = async (world, options) =>
  JSON.parse((await world.ok(`drain --dry-run --json ${FLAGS}`, options)).stdout);

test("labelled issues become pull requests that are merged, mended or closed, and a second run redoes nothing", async () => {
  const { world, github } = await plainClone({
    settings: { land: undefined, lanes: 3 },
    plans: {
      "gh-1.implementer": "write; fixed 'Thanks @someone, this fixes #3 too.'",
      "gh-2.implementer.1": "write gh-2.txt broken; fixed",
    },
  });
  const comments = ["maintainer", "outsider"].map((login) => ({ user: { login }, body: `Advice of the ${login}` }));
  const [first, , third] = [github.file({ comments }), github.file(), github.file()];
  github.log = `${"2027-01-01T00:00:00.0Z noise\n".repeat(10_000)}expected fixed\n##[error]exit code 1\ntidying up\n`;
  const run = { id: 9, name: "unit", status: "completed", app: { slug: "github-actions", owner: {} } };
  const isBroken = (commit) => github.git(`grep -c broken ${commit} || true`) !== "";
  github.ci = (commit) => ({ runs: [{ ...run, conclusion: isBroken(commit) ? "failure" : "success" }] });

  const driving = world.drive(FLAGS);
  github.close(await until(() => github.pullOf("gh-3")));
  await until(() => world.launches("reviewer").length === 4 && !isBroken(github.headOf(github.pullOf("gh-2"))));
  github.merge(github.pullOf("gh-2"), "merge");
  await driving;
  expect(await world.status()).toMatchObject({
    ...{ ended: "empty", landed: ["gh-2"], lanes: [{ issue: "gh-1", stage: "land" }] },
    handedBack: [{ issue: "gh-3", kind: "closed" }],
  });
  const briefs = (issue) => world.launches("implementer").flatMap((one) => (one.issue === issue ? one.brief : []));
  expect(briefs("gh-1")[0]).toContain("Advice of the maintainer");
  expect(briefs("gh-1")[0]).not.toContain("outsider");
  expect(briefs("gh-2")[1]).toMatch(/"unit" failed[\s\S]*noise\nexpected fixed\n##\[error\]exit code 1\n(?!tidying)/);
  expect(github.pullOf("gh-1").body).toMatch(/Closes #1\n[\s\S]*`@someone`, this fixes \(see\) #3[\s\S]*approved/);
  expect(third).toMatchObject({ labels: ["abcd", "abcd:handed-back"], comments: [{ body: /closed/ }] });
  expect(Date.parse(world.claim("gh-1").match(/Expires-At: (.+)/)[1])).toBeGreaterThan(Date.now() + 23 * 3_600_000);
  expect(github.requests).toContain("304 GET issues/1");

  // Merged while no run is going, by a squash that loses the trailers.
  github.merge(github.pullOf("gh-1"), "squash");
  const launches = world.launches().length;
  await world.drive(FLAGS);
  expect(await world.status()).toMatchObject({ ended: "empty", landed: ["gh-1"], lanes: [] });
  expect([world.launches().length, github.pulls.length, first.state]).toEqual([launches, 3, "closed"]);
  expect(github.git("branch --list 'abcd/*'")).toBe("abcd/gh-3");
  expect(world.landed()).toEqual(["gh-2"]);
  expect(world.sh(`grep -rl ${TOKEN} . || true`, world.root)).toBe("");

  await world.ok("retry gh-3");
  expect(third.labels).toEqual(["abcd"]);
  await world.drive(`${FLAGS} --land merge`);
  expect([world.landed(), third.state]).toEqual([["gh-2", "gh-3"], "closed"]);
});

test("250 issues are read over several pages, oldest first, and only a maintainer's consent counts", async () => {
  const { world, github } = await plainClone({ settings: { land: "auto-merge" } });
  const blocker = github.file({ assignees: ["maintainer"] });
  github.file({ isPull: true });
  github.file({ assignees: ["colleague"] });
  github.file({ blockers: [blocker] });
  github.file({ labeller: "outsider" });
  github.edit(github.file(), "outsider", "Do something else.");
  github.record(github.file(), "RenamedTitleEvent", "outsider");
  github.edit(github.file(), "maintainer", "Write the file well.");
  while (github.issues.length < 251) github.file();
  github.git("branch abcd/gh-9 main");
  github.openPull({ branch: "abcd/gh-9" });
  github.openPull({ branch: "abcd/gh-10", fork: "outsider" });
  Object.assign(github.settings, { allow_auto_merge: false, permissions: { admin: false, pull: true, push: false } });

  const { dispositions, problems } = await dryRun(world);
  expect(dispositions).toHaveLength(250);
  expect(dispositions.slice(0, 3).map(({ id }) => id)).toEqual(["gh-1", "gh-8", "gh-10"]);
  expect(Object.fromEntries(dispositions.slice(244).map(({ id, rule }) => [id, rule]))).toEqual({
    ...{ "gh-3": "assigned", "gh-4": "blocked", "gh-9": "pull-request" },
    ...{ "gh-5": "consent", "gh-6": "consent", "gh-7": "consent" },
  });
  expect(problems.join()).toMatch(/may not write to acme\/app[\s\S]*does not allow auto-merge/);

  github.requests = [];
  for (const env of [{ GH_TOKEN: undefined }, { GH_HOST: undefined }]) {
    const refused = await world.abcd(`drain --yes ${FLAGS}`, { env });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("no GitHub token for github.example") });
  }
  expect(github.requests).toEqual([]);
});
