import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { testWorld } from "../support/test-world.ts";
import { isRunning, record, recordPath, until } from "../support/world.ts";

const FINISH = "[[ -e half.txt ]] && write; fixed";
const LOGS = ".abcd/.work.local/logs";

test("founding rule 1: the bound ends the run with its lanes saved, and the next run takes them first", async () => {
  const world = testWorld({
    issues: 3,
    origin: true,
    plans: { "iss-2.implementer.1": "write half.txt; open edited; hang", "iss-2.implementer": FINISH },
  });
  const driven = world.drive("--until 1h --skip iss-1");
  await world.opened("edited");
  await world.ok("until 1s");
  expect((await driven).stdout).toMatch(/Saved: iss-2[\s\S]*Carry on: abcd drain --skip iss-1 --drive --until/);
  const status = await world.status();
  expect(status).toMatchObject({ ended: "until", lanes: [{ issue: "iss-2", branch: "abcd/iss-2" }] });
  expect(status.endedAt >= status.until).toBe(true);
  expect(isRunning(world.launches()[0].pid)).toBe(false);
  expect(world.sh("git show abcd/iss-2:half.txt")).toBe("fixed");
  expect(world.claim("iss-2")).toContain("Abcd-Released-At");

  world.write(`${status.lanes[0].worktree}/mine.txt`, "added by hand");
  world.sh("git switch -q abcd/iss-2; touch ours.txt; git add ours.txt; git commit -qm Ours; git switch -q main");
  await world.drive();
  expect(world.landed()).toEqual(["iss-2", "iss-1", "iss-3"]);
  expect(world.launches()[1].resumed).toBe(world.launches()[0].session);
  expect(world.sh("git show main:mine.txt main:ours.txt", world.target)).toBe("added by hand");
});

test("founding rule 7: a silent agent is killed at its deadline with its descendants, and its work is kept", async () => {
  const world = testWorld({
    settings: { deadlines: { implementer: "3s" } },
    plans: {
      "implementer.1": `write half.txt; trap '' TERM; (set -m; sleep 600 & echo $! >"$WORLD/escaped"); hang`,
      implementer: FINISH,
    },
  });
  const { stdout } = await world.drive("--json");
  const [launched, ended] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ role }) => role === "implementer");
  expect(ended.outcome).toBe("hang");
  expect(Date.parse(ended.at) - Date.parse(launched.at)).toBeGreaterThanOrEqual(3000);
  const [hung, again] = world.launches("implementer");
  expect([hung.pid, Number(world.read("../escaped"))].filter(isRunning)).toEqual([]);
  expect(again).toMatchObject({ resumed: "", brief: expect.stringMatching(/half\.txt[\s\S]*deadline/) });
  expect(world.landed()).toEqual(["iss-1"]);
});

test("founding rule 8: the first limit and the first suspect failure each leave one private, redacted file", async () => {
  const secret = `sk-ant-api03-${"x".repeat(40)}`;
  const world = testWorld({
    issues: 2,
    plans: {
      "implementer.1": `speak 'my private words'; echo 'bad ${secret} in /home/me/project' >&2; exit 1`,
      "implementer.2": "speak 'my private words'; limited 1",
    },
  });
  const { stdout } = await world.drive("--until 1h");
  const files = readdirSync(`${world.repo}/${LOGS}`).sort();
  expect(files).toEqual([
    expect.stringMatching(/^drive-limit-\d{8}T\d{6}Z\.jsonl$/),
    expect.stringMatching(/^drive-suspect-/),
  ]);
  const [limit, suspect] = files.map((name) => {
    expect(stdout).toContain(name);
    expect(statSync(`${world.repo}/${LOGS}/${name}`).mode & 0o777).toBe(0o600);
    const text = world.read(`${LOGS}/${name}`);
    expect(text).not.toMatch(/private words|sk-ant|\/home\/me|session-/);
    return text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  });
  expect(limit.map(({ event }) => event)).toEqual(["limit", "decided", "probe", "resumed"]);
  expect(limit[0]).toMatchObject({ role: "implementer", runner: "claude", exit_code: 1, version: "2.1.358" });
  expect(suspect.map(({ event }) => event)).toEqual(["failure", "probe", "decided", "resumed"]);
  expect(world.sh("git status --porcelain")).toBe("");
});

test("founding rule 4: a warning changes nothing, and paid overage is ended at once and waited out", async () => {
  const usage = (info) => `event '"type":"rate_limit_event","rate_limit_info":{${info}}'`;
  const world = testWorld({
    plans: {
      "implementer.1": `${usage('"status":"rejected","isUsingOverage":true')}; hang`,
      implementer: `${usage('"status":"allowed_warning","utilization":0.99')}; write; fixed`,
    },
  });
  world.write(".abcd/.work.local/logs", "An evidence file cannot be written here.");
  const { stdout } = await world.drive("--until 1h");
  expect(stdout.match(/Waiting \(limit\).*/g)).toEqual([expect.stringContaining("overage")]);
  expect(world.launches().map(({ role }) => role)).toEqual(["implementer", "probe", "implementer", "reviewer"]);
});

test("a wait shows in status, ends at abcd wake, and --watch takes an issue that is filed later", async () => {
  const world = testWorld({
    settings: { waits: { first: "1h", cap: "1h" }, notify: "cat >>$WORLD/notices" },
    plans: { "iss-1.reviewer.1": "logged_out" },
  });
  await world.start("--until 1d --watch");
  const waiting = await world.when(({ state }) => state === "waiting");
  expect(waiting.waits).toMatchObject([{ kind: "account", resetsAt: null, reason: expect.stringContaining("login") }]);
  expect(await world.abcd("drain --lanes 3")).toMatchObject({ code: 2, stderr: expect.stringContaining("--lanes") });
  await world.ok("drain --lanes 1 --until 2d");
  await world.ok("wake");
  await world.when(({ waits }) => waits[0]?.kind === "empty");

  world.write(recordPath(2), record(2));
  world.sh("git add -A; git commit -qm File");
  await world.ok("wake");
  await world.when(({ landed }) => landed.length === 2);
  await world.ok("stop");
  const ended = await world.status();
  expect([ended.ended, ended.until > waiting.until]).toEqual(["stop", true]);
  const notices = world
    .read("../notices")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(notices).toMatchObject([
    { event: "wait", kind: "account" },
    { event: "ended", ended: "stop" },
  ]);
});

test("with no bound, a reset beyond the patience ends the run at once with exit 3, naming it", async () => {
  const world = testWorld({ plans: { implementer: "write half.txt; limited 90000" } });
  expect(await world.abcd("drain --drive --yes")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("resets at"),
  });
  expect(await world.status()).toMatchObject({ ended: "limit", lanes: [{ issue: "iss-1" }] });
});

test("Ctrl-C stops the run with its reader gone and origin silent, and nothing edits afterwards", async () => {
  const world = testWorld({
    origin: true,
    plans: { implementer: "(set -m; while :; do date >>log; sleep 0.1; done &); open edited; hang" },
  });
  const driven = world.abcd("drain --drive --yes");
  driven.child.stdout.destroy();
  await world.opened("edited");
  world.write("../origin.git/hooks/pre-receive", "#!/bin/sh\nsleep 600\n", 0o755);
  driven.child.kill("SIGINT");
  expect((await driven).code).toBe(0);
  expect(await world.status()).toMatchObject({ ended: "stop", lanes: [{ issue: "iss-1" }] });
  await until(() => world.processes().length === 0);
});

test("stop --finish lets the lane in work land, and opens no other", async () => {
  const world = testWorld({ issues: 3, plans: { implementer: "open begun; await go; write; fixed" } });
  await world.start();
  await world.opened("begun");
  await world.ok("stop --finish");
  world.open("go");
  expect(await world.ended()).toMatchObject({ ended: "stop", landed: ["iss-1"], lanes: [] });
});

test("a result is kept when its process then fails to exit, whatever it printed before", async () => {
  const world = testWorld({
    settings: { review: false },
    plans: { implementer: `head -c 30000000 /dev/zero | tr '\\0' x; echo; event '"type":"novel"'; write; fixed; hang` },
  });
  await world.drive();
  expect([world.landed(), world.launches().length, isRunning(world.launches()[0].pid)]).toEqual([["iss-1"], 1, false]);
});
