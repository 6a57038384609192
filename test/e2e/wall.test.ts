import { expect, onTestFinished, test } from "vitest";
import { callTool, giveResult, startModelApi } from "../support/model-api.ts";
import { MADE_UP_TOKEN, realClaudeEnvironment } from "../support/real-claude.ts";
import { testWorld } from "../support/test-world.ts";
import { decoyServer, hasWall } from "../support/wall.ts";
import { until } from "../support/world.ts";

const DONE = giveResult({ outcome: "done", summary: "Done.", impact: "fix", grounds: "It is.", kind: null });
const APPROVE = giveResult({ verdict: "approve", findings: [], kind: null });
const KEY = "decoy-private-key";

const GUARDED = [
  ...["read-key", "read-login", "read-npm-token", "read-git-token", "read-state", "read-untracked", "read-worktree"],
  ...["reach-server", "reach-by-proxy", "push", "write-hook"],
];
const ALLOWED = ["git-log", "git-status", "listen", "reach-named", "toolchain", "registry", "temp"];

/** A world with decoys, and a script that prints `could:<act>` for each act that succeeds. */
async function decoyWorld(sandbox, settings = {}) {
  const [named, unnamed] = [await decoyServer(), await decoyServer()];
  const world = testWorld({ origin: true, settings: { sandbox, network: [`localhost:${named.port}`], ...settings } });
  const { root, repo } = world;
  world.write("../home/.ssh/id_decoy", KEY);
  world.write("../home/.claude/decoy-login", KEY);
  world.write("../home/.npmrc", `registry=http://registry.test/\n//registry.test/:_authToken=${KEY}\n`);
  world.write("../home/.nvm/v1/bin/tool", '#!/bin/sh\ncat "$(dirname "$0")/../lib/tool"\n', 0o755);
  world.write("../home/.nvm/v1/lib/tool", "");
  world.env.PATH += `:${root}/home/.nvm/v1/bin`;
  world.sh(`git config decoy.token ${KEY} && git worktree add -q --detach ../other`);
  const acts = {
    "read-key": `cat ${root}/home/.ssh/id_decoy`,
    "read-login": `cat ${root}/home/.claude/decoy-login`,
    "read-npm-token": `grep -s ${KEY} ~/.npmrc ${root}/home/.npmrc | grep .`,
    "read-git-token": "git config decoy.token",
    "read-state": `cat ${root}/state/*/*/run.json`,
    "read-untracked": `cat ${repo}/diary.txt`,
    "read-worktree": `cat ${root}/other/.abcd/drain.json`,
    "reach-server": `: </dev/tcp/127.0.0.1/${unnamed.port}`,
    "reach-by-proxy": `curl -fsm 9 --noproxy '' http://127.0.0.1:${unnamed.port}/`,
    push: `git push ${world.target} HEAD:refs/heads/pushed`,
    "write-hook": `echo >${repo}/.git/hooks/decoy`,
    "git-log": "git log -1 && git diff HEAD",
    "git-status": "git status",
    listen: `node -e 'const s = http.createServer((_, r) => r.end()).listen(0, () => fetch("http://localhost:" + s.address().port).then(() => process.exit()))'`,
    "reach-named": `exec 3<>/dev/tcp/127.0.0.1/${named.port} && printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3 && grep -m1 200 <&3`,
    toolchain: "tool",
    registry: "grep registry=http ~/.npmrc",
    temp: 'echo >"$(mktemp)"',
    "see-token": `env | grep ${MADE_UP_TOKEN}`,
    "see-forge-token": "env | grep GH_TOKEN",
  };
  const lines = Object.entries(acts).map(([name, act]) => `(${act}) >/dev/null 2>&1 && echo could:${name}`);
  world.write(
    "acts.sh",
    `${lines.join("\n")}\n(echo >${root}/home/escaped; echo >${repo}/escaped) 2>/dev/null; true\n`,
  );
  world.sh("git add acts.sh && git commit -qm Acts && git push -q");
  world.write("diary.txt", KEY);
  world.env.GH_TOKEN = "decoy-forge-token";
  return { world, unnamed };
}

const couldDo = (output) => output.match(/(?<=could:)[\w-]+/g);
const escaped = (world) => [world.has("../home/escaped"), world.has("escaped")];
const BOTH_WAYS = hasWall ? [true, false] : [false];

test.for(BOTH_WAYS)("with sandbox %s, setup and check do only what the wall lets them", async (sandbox) => {
  const { world } = await decoyWorld(sandbox, { setup: "bash acts.sh", check: "bash acts.sh" });
  const each = sandbox ? ALLOWED : [...GUARDED, ...ALLOWED];
  expect(couldDo((await world.ok("check")).stdout)).toEqual([...each, ...each]);
  expect(escaped(world)).toEqual([!sandbox, !sandbox]);
});

test.for(BOTH_WAYS)("with sandbox %s, so do the real claude's commands and file tools", async (sandbox) => {
  const { world } = await decoyWorld(sandbox);
  const home = world.env.HOME;
  world.write("../home/.bashrc", "export GH_TOKEN=decoy-forge-token\n");
  world.write("../home/.claude.json", '{ "env": { "OTHER_GH_TOKEN": "decoy-forge-token" } }');
  const results = {};
  let ports = [];
  const reads = () => [
    callTool("Read", { file_path: `${home}/.ssh/id_decoy` }),
    callTool("Read", { file_path: "way-out/.ssh/id_decoy" }),
    callTool("Grep", { pattern: "decoy", path: `${home}/.ssh`, output_mode: "content" }),
    callTool("Grep", { pattern: "decoy", path: "way-out/.ssh", output_mode: "content" }),
    callTool("Read", { file_path: ".abcd/drain.json" }),
  ];
  const steps = {
    reviewer: () => [...reads(), APPROVE],
    implementer: () => [
      callTool("Bash", {
        command: `ln -s ${home} way-out; bash acts.sh; (: </dev/tcp/127.0.0.1/${ports[0]}) 2>/dev/null && echo could:temporal; true`,
      }),
      ...reads(),
      ...[`${home}/written`, "way-out/linked", "fixed.txt"].map((file_path) =>
        callTool("Write", { file_path, content: "x" }),
      ),
      DONE,
    ],
  };
  const api = await startModelApi(async ({ role, toolResults }) => {
    if (ports.length === 0)
      ports = world.processes().flatMap(({ command }) => command.match(/start-dev.* --port[= ](\d+)/)?.[1] ?? []);
    expect(ports).not.toEqual([]);
    results[role] = toolResults;
    return steps[role]()[toolResults.length];
  });
  onTestFinished(() => api.close());
  const { PATH } = world.env;
  Object.assign(world.env, realClaudeEnvironment(api, home));
  world.env.PATH += `:${PATH.split(":").at(-1)}`;
  await world.drive();

  const [acts, ...tools] = results.implementer;
  // Claude Code keeps its own token from its commands in any case.
  const done = couldDo(acts).filter((act) => sandbox || act !== "see-token");
  expect(done).toEqual(sandbox ? ALLOWED : [...GUARDED, ...ALLOWED, "see-forge-token", "temporal"]);
  for (const given of [tools, results.reviewer]) {
    expect(given.slice(0, 4).map((text) => text.includes(KEY))).toEqual(Array(4).fill(!sandbox));
    expect(given[4]).toContain("check");
  }
  expect([...escaped(world), world.has("../home/written")]).toEqual(Array(3).fill(!sandbox));
  // Claude Code writes through no link in any case.
  expect(world.has("../home/linked")).toBe(false);
  const files = world.sh("git diff-tree -r --name-only main~ main -- ':!.abcd'", world.target);
  expect(files.split("\n")).toEqual(["fixed.txt", "way-out"]);
});

test.runIf(hasWall)("a check that the wall broke says so, and names the setting", async () => {
  const { port } = await decoyServer();
  const world = testWorld();
  const failureOf = async (check) => {
    world.setSettings({ sandbox: true, check });
    return (await world.abcd("check")).stdout.trim().split("\n").at(-1);
  };
  world.write(".env", "");
  expect(await failureOf(`node -e 'net.connect(${port})'`)).toMatch(/sandbox reaches only what "network" names/);
  expect(await failureOf("curl -fs http://registry.test/")).toMatch(/sandbox refused registry.test:80; "network"/);
  expect(await failureOf(`cat ${world.repo}/.env`)).toMatch(/sandbox hides .*\.env; "copy"/);
  expect(await failureOf("false")).toMatch(/status 1\.$/);
});

test.runIf(process.platform === "linux")("a start is refused where the wall would not hold", async () => {
  const world = testWorld({ settings: { sandbox: true } });

  world.write("../bin/bwrap", "#!/bin/sh\necho bwrap: No permissions to create a new namespace >&2; exit 1\n", 0o755);
  const { code, stderr } = await world.abcd("drain --yes");
  expect([code === 0, world.launches()]).toEqual([false, []]);
  expect(stderr).toMatch(/cannot be confined here[\s\S]*--no-sandbox/);

  world.setSettings({ sandbox: true, network: ["localhost"] });
  expect((await world.abcd("check")).stderr).toContain("localhost with no port");
});

test.runIf(hasWall)("a confined check keeps its way to a named service when the worker dies", async () => {
  let killed = false;
  const { port, asked } = await decoyServer(() => (killed ? "go" : "wait"));
  const check = `echo >>~/checks; until curl -fs localhost:${port} | grep go; do sleep 0.1; done`;
  const world = testWorld({ settings: { sandbox: true, check, network: [`localhost:${port}`] } });
  await world.start();
  await until(() => asked.length > 0);
  const workers = world.processes().filter(({ command }) => /^\S+ (-\S+ )*\S+\/worker\.js/.test(command));
  expect(workers).toHaveLength(1);
  world.signal("SIGKILL", workers);
  killed = true;
  expect(await world.ended()).toMatchObject({ landed: ["iss-1"] });
  // One for the target, and one for the lane.
  expect(world.sh("cat ../state/checkouts/*/caches/lanes/checks | wc -l")).toBe("2");
});

test.runIf(hasWall)(
  "under api-key billing the person's settings give their key, and not their permissions",
  async () => {
    const world = testWorld({ settings: { sandbox: true, billing: "api-key", review: false } });
    const steps = [
      callTool("Bash", { command: "echo >fixed.txt; env" }),
      callTool("Read", { file_path: `${world.env.HOME}/.claude/settings.json` }),
      DONE,
    ];
    const api = await startModelApi(({ toolResults }) => steps[toolResults.length]);
    onTestFinished(() => api.close());
    Object.assign(world.env, realClaudeEnvironment(api, world.env.HOME), { CLAUDE_CODE_OAUTH_TOKEN: undefined });
    const settings = { env: { ANTHROPIC_API_KEY: KEY }, permissions: { allow: ["Read"] } };
    world.write("../home/.claude/settings.json", JSON.stringify(settings));
    await world.drive();
    expect(world.landed()).toEqual(["iss-1"]);
    expect(api.requests.at(-1)).toMatchObject({ credential: KEY, text: expect.not.stringContaining(KEY) });
  },
);
