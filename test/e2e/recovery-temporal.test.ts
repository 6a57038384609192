import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { hasNamespace } from "../../worker/server/namespaces.ts";
import { freePort } from "../../worker/server/ports.ts";
import { processesOf, runFolderOf } from "../support/hosts.ts";
import { expectFinish, midway, nothingRuns, workflowOf } from "../support/midway.ts";
import { scratchFolder, startProcess } from "../support/scripts.ts";
import { testWorld } from "../support/test-world.ts";
import { CLI, until } from "../support/world.ts";

const PACKAGE = path.join(CLI, "../..");
const deleteDatabase = (world) => rmSync(`${world.env.ABCD_HOME}/server/database`, { recursive: true });

function killHosts(world) {
  const hosts = ["keeper", "worker", "server"].flatMap((kind) => processesOf(world, kind));
  for (const name of ["SIGSTOP", "SIGKILL"]) world.signal(name, hosts);
  return world.when(({ state }) => state === "interrupted");
}

test("with its database deleted, the run carries on from the checkpoint with the same agent", async () => {
  const world = await midway();
  const [server] = processesOf(world, "server");
  deleteDatabase(world);
  await until(() => processesOf(world, "server").some(({ pid }) => pid !== server.pid));
  await expectFinish(world, 1);
});

test("workflow code that cannot replay the history carries on from the checkpoint with the same agent", async () => {
  const world = await midway();
  const before = await (await workflowOf(world)).describe();
  await killHosts(world);
  const upgraded = scratchFolder();
  cpSync(`${PACKAGE}/dist`, `${upgraded}/dist`, { recursive: true });
  for (const name of ["node_modules", "package.json"]) symlinkSync(`${PACKAGE}/${name}`, `${upgraded}/${name}`);
  // Another activity in the place of one that the history holds.
  world.sh(`grep -q findWork dist/workflows.js && perl -pi -e 's/\\bfindWork\\b/seekWork/g' dist/*.js`, upgraded);
  await world.ok("resume", { cli: `${upgraded}/dist/abcd.js` });
  expect((await (await workflowOf(world)).describe()).runId).not.toBe(before.runId);
  await expectFinish(world, 1);
});

test("a stale checkpoint neither lands an issue twice nor puts a second agent in a worktree", async () => {
  const world = testWorld({
    issues: 2,
    origin: true,
    plans: {
      "iss-1.implementer.1": "open first; await go; write; fixed",
      "iss-2.implementer.1": `write half.txt; echo $$ >"$WORLD/earlier"; open second; hang`,
      "iss-2.implementer": `[[ $(ps -o stat= -p "$(<"$WORLD/earlier")") == [^Z]* ]] && open crowded; write; fixed`,
    },
  });
  await world.start();
  await world.opened("first");
  const file = `${runFolderOf(world)}/checkpoint.json`;
  const stale = world.read(file);
  world.open("go");
  await world.opened("second");
  await until(() => world.landed().length === 1);
  await killHosts(world);
  deleteDatabase(world);
  world.write(file, stale);
  await world.ok("resume --drive");
  expect(world.landed()).toEqual(["iss-1", "iss-2"]);
  expect(world.sh("git show main:half.txt", world.target)).toBe("fixed");
  expect(world.has("../gates/crowded")).toBe(false);
  await nothingRuns(world);
});

test("Terminate ends the launches and leaves the run interrupted, to be resumed", async () => {
  const world = await midway();
  await (await workflowOf(world)).terminate();
  await nothingRuns(world);
  expect((await world.status()).state).toBe("interrupted");
  expect(world.sh("git show abcd/iss-1:half.txt")).toBe("fixed");
  await world.ok("resume");
  await expectFinish(world, 2);
});

test("a workflow that someone else starts is refused, and Request Cancellation is a stop", async () => {
  const world = await midway();
  const workflow = await workflowOf(world);
  const forged = workflow.client.execute("drain", { workflowId: "forged", taskQueue: workflow.workflowId });
  await expect(forged).rejects.toThrow("Workflow execution failed");
  await workflow.cancel();
  expect(await world.ended()).toMatchObject({ ended: "stop", lanes: [{ issue: "iss-1" }] });
  expect(world.sh("git show abcd/iss-1:half.txt")).toBe("fixed");
  expect(world.claim("iss-1")).toContain("Abcd-Released-At");
  await nothingRuns(world);
});

test("a drain runs on a server started apart with the compose file's flags, and starts none", async () => {
  const world = await midway({ env: (await startOwnServer()).env });
  await expectFinish(world, 1);
  expect(world.has(`${world.env.ABCD_HOME}/server`)).toBe(false);
});

test("with the server out of reach, stop still ends the agent and saves its lane", async () => {
  const { env, kill } = await startOwnServer();
  const world = await midway({ env });
  await kill();
  world.signal("SIGKILL", processesOf(world, "worker"));
  await world.ok("stop", { env });
  expect(world.sh("git show abcd/iss-1:half.txt")).toBe("fixed");
  await nothingRuns(world);
});

async function startOwnServer() {
  const [home, port] = [scratchFolder(), await freePort()];
  const flags = readFileSync(`${PACKAGE}/docker-compose.yml`, "utf8").match(/(?<=^ +- )--(?!ip=|db-filename=).*/gm);
  const place = ["--ip=127.0.0.1", `--port=${port}`, "--headless", `--db-filename=${home}/temporal.db`];
  const args = ["server", "start-dev", ...place, ...flags];
  const { kill } = startProcess(process.env.ABCD_TEMPORAL_BIN, args, { env: { HOME: home } });
  await until(() => hasNamespace(`127.0.0.1:${port}`, "default"));
  return { env: { TEMPORAL_ADDRESS: `127.0.0.1:${port}` }, kill };
}
