import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { identify } from "../../activities/processes/identity.ts";
import { checkoutOf, checkpointOf, eventsOf, processesOf, runFolderOf } from "../support/hosts.ts";
import { expectFinish, MIDWAY, midway, nothingRuns, workflowOf } from "../support/midway.ts";
import { startProcess } from "../support/scripts.ts";
import { testWorld } from "../support/test-world.ts";
import { isRunning, until } from "../support/world.ts";

test("a killed worker, server and keeper each come back with nothing typed, and the agent never notices", async () => {
  const world = await midway({ origin: true });
  for (const kind of ["worker", "server", "keeper"]) {
    const [victim] = processesOf(world, kind);
    const host = () => world.sh(`ls -i '${runFolderOf(world)}/host.json'; cat '${runFolderOf(world)}/host.json'`);
    const before = host();
    world.signal("SIGKILL", [victim]);
    await until(() => processesOf(world, kind).some(({ pid }) => pid !== victim.pid));
    await until(() => host() !== before && host().includes('"phase":"running","fault":null'));
  }
  await expectFinish(world, 1);
});

test("after a power cut the run is interrupted, and resume keeps its bound and its conversation", async () => {
  const world = await midway();
  const { until: bound } = await world.status();
  await world.cutPower();
  expect(await world.status()).toMatchObject({ state: "interrupted", lanes: [{ issue: "iss-1" }], ui: null });
  expect(world.processes()).toEqual([]);
  await world.ok("resume");
  await expectFinish(world, 2);
  expect((await world.status()).until).toBe(bound);
  const [first, second] = world.launches("implementer");
  expect(second.resumed).toBe(first.session);
});

test.each([
  ["resume past the bound", "resume --drive", "until"],
  ["stop on an interrupted run", "stop", "stop"],
])("%s only saves the lanes and ends", async (_, command, ended) => {
  const world = await midway({ origin: true });
  await world.cutPower();
  if (ended === "until") {
    const file = `${checkoutOf(world)}/run.json`;
    const run = JSON.parse(world.read(file));
    world.write(file, JSON.stringify({ ...run, orders: { ...run.orders, until: Date.now() } }));
  }
  await world.ok(command);
  expect(await world.status()).toMatchObject({ state: "ended", ended });
  expect(world.sh("git show abcd/iss-1:half.txt")).toBe("fixed");
  expect(world.claim("iss-1")).toContain("Abcd-Released-At");
  expect(world.launches()).toHaveLength(1);
  await nothingRuns(world);
});

test("two drains typed at one instant make one server and one run", async () => {
  const world = testWorld({ plans: MIDWAY });
  await Promise.all([world.start(), world.start()]);
  await world.opened("edited");
  await until(() => processesOf(world, "keeper").length === 1);
  expect([processesOf(world, "server").length, processesOf(world, "worker").length]).toEqual([1, 1]);
  expect(world.sh(`ls '${checkoutOf(world)}/runs'`).split("\n")).toHaveLength(1);
  await expectFinish(world, 1);
});

test("a process that has reused a launch's pid is neither waited for nor signalled", async () => {
  const world = await midway();
  await world.cutPower();
  const { child } = startProcess("sleep", ["600"], { detached: true });
  const file = `${runFolderOf(world)}/launches/${checkpointOf(world).lanes[0].launch.key}/launch.json`;
  const launch = JSON.parse(world.read(file));
  expect(identify(child.pid).started).not.toBe(launch.process.started);
  world.write(file, JSON.stringify({ ...launch, process: { ...launch.process, pid: child.pid } }));
  await world.ok("resume");
  await expectFinish(world, 2);
  expect(isRunning(child.pid)).toBe(true);
});

test("a freeze longer than the stage's deadline spends no attempt", async () => {
  const world = await midway({ settings: { deadlines: { implementer: "6s" } } });
  const frozen = world.processes();
  world.signal("SIGSTOP", frozen);
  await sleep(6500);
  world.signal("SIGCONT", frozen);
  const workflow = await workflowOf(world);
  await until(async () => JSON.stringify(await workflow.fetchHistory()).includes("killIfOverdue"));
  await expectFinish(world, 1);
  expect(eventsOf(world).join()).not.toContain('"hang"');
});

test("a variable missing after a reboot is an account wait, which resume from a shell that has it ends at once", async () => {
  const env = { SERVICE_SECRET: "made-up-value" };
  const world = await midway({ env, settings: { env: ["SERVICE_SECRET"], waits: { first: "10m", cap: "10m" } } });
  await world.cutPower();
  await world.ok("resume");
  const { waits } = await world.when(({ waits }) => waits.length > 0);
  expect(waits).toMatchObject([{ kind: "account", reason: expect.stringContaining("SERVICE_SECRET") }]);
  expect(world.sh("grep -rl made-up-value $ABCD_HOME || true")).toBe("");
  await world.ok("resume", { env });
  await expectFinish(world, 2);
  expect(world.launches("implementer")[1].env).toContain("made-up-value");
});
