import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { Client, Connection } from "@temporalio/client";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { identify, isAlive, signal } from "../../../activities/processes/identity.ts";
import { logFile, trimLog } from "../../../worker/server/log.ts";
import { databaseFile, isHealthy, runningServer, serverPath } from "../../../worker/server/running.ts";
import { leaveServer, useServer } from "../../../worker/server/server.ts";
import { bundleScript, eventually, scratchFolder, startProcess, writeProgram } from "../../support/scripts.ts";

const binary = process.env.ABCD_TEMPORAL_BIN;

beforeEach(() => {
  vi.stubEnv("ABCD_HOME", path.join(scratchFolder(), "a home, 100% é$"));
  onTestFinished(leaveServer);
});

async function withClient({ address }, action) {
  const connection = await Connection.connect({ address });
  return action(new Client({ connection })).finally(() => connection.close());
}

const startWorkflow = (server) =>
  withClient(server, (client) => client.workflow.start("any", { workflowId: "kept", taskQueue: "none" }));

const hasWorkflow = (server) =>
  withClient(server, (client) => client.workflow.getHandle("kept").describe()).then(
    () => true,
    (error) => (error.name === "WorkflowNotFoundError" ? false : Promise.reject(error)),
  );

const keeperScript = () =>
  bundleScript(`import { leaveServer, useServer } from "./worker/server/server.ts";
    console.log(JSON.stringify(await useServer(process.argv[2])));
    process.stdin.resume().on("end", leaveServer);`);

test("a new server takes a workflow at once, keeps it 90 days and serves its Web UI", async () => {
  expect(runningServer()).toBeUndefined();
  const server = await useServer(binary);
  await startWorkflow(server);
  const { config } = await withClient(server, (c) => c.workflowService.describeNamespace({ namespace: "default" }));
  expect(Number(config.workflowExecutionRetentionTtl.seconds)).toBe(90 * 86_400);
  const page = `${server.ui}/api/v1/namespaces/default/workflows/kept`;
  await eventually(() =>
    fetch(page).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  expect(runningServer()).toEqual(server);
  await leaveServer();
  expect([isAlive(server.process), runningServer()]).toEqual([false, undefined]);
});

test("its files are private, and none of the caller's secrets reach it", async () => {
  vi.stubEnv("SOME_TOKEN", "made-up");
  const seen = path.join(scratchFolder(), "env");
  await useServer(writeProgram(`${seen}.sh`, `env > '${seen}'; exec '${binary}' "$@"`));
  expect(readFileSync(seen, "utf8")).not.toContain("made-up");
  const names = ["", ...readdirSync(serverPath(), { recursive: true })];
  expect(names.filter((name) => statSync(serverPath(name)).mode & 0o077)).toEqual([]);
});

test("a killed server comes back on the same ports with its workflows", async () => {
  const first = await useServer(binary);
  await startWorkflow(first);
  signal(first.process, "SIGKILL");
  await eventually(() => !isHealthy(first));
  const second = await useServer(binary);
  expect([second.address, second.ui, await hasWorkflow(second)]).toEqual([first.address, first.ui, true]);
});

test("when its ports are taken it moves, and keeps its workflows", async () => {
  const first = await useServer(binary);
  await startWorkflow(first);
  await leaveServer();
  for (const address of [first.address, first.ui]) {
    const squatter = createServer().listen(Number(address.split(":").at(-1)), "127.0.0.1");
    onTestFinished(() => void squatter.close());
    await once(squatter, "listening");
  }
  const second = await useServer(binary);
  expect([second.address === first.address, second.ui === first.ui]).toEqual([false, false]);
  expect(await hasWorkflow(second)).toBe(true);
});

test("two keepers at once share one server, which stops once no live user is left", async () => {
  const script = keeperScript();
  const keepers = [1, 2].map(() => startProcess(process.execPath, [script, binary]));
  const [one, other] = await Promise.all(keepers.map(async ({ nextLine }) => JSON.parse(await nextLine())));
  expect(other).toEqual(one);
  expect(await useServer(binary)).toEqual(one);
  await leaveServer();
  expect(isHealthy(one)).toBe(true);
  await keepers[0].kill();
  keepers[1].child.stdin.end();
  await keepers[1].exited;
  expect(isAlive(one.process)).toBe(false);
});

test("two homes share nothing", async () => {
  const env = { ...process.env, ABCD_HOME: scratchFolder() };
  const keeper = startProcess(process.execPath, [keeperScript(), binary], { env });
  const theirs = JSON.parse(await keeper.nextLine());
  onTestFinished(() => signal(theirs.process, "SIGKILL"));
  await startWorkflow(await useServer(binary));
  await leaveServer();
  expect(await hasWorkflow(theirs)).toBe(false);
});

test("a keeper killed during the first start leaves neither a second server nor a broken database", async () => {
  const pidFile = path.join(scratchFolder(), "pid");
  const halfway = writeProgram(
    `${pidFile}.sh`,
    `: > "$HOME/database/temporal.db"; echo $$ > '${pidFile}.new'; mv '${pidFile}.new' '${pidFile}'; exec sleep 600`,
  );
  const keeper = startProcess(process.execPath, [keeperScript(), halfway]);
  await eventually(() => existsSync(pidFile));
  const unrecorded = identify(Number(readFileSync(pidFile, "utf8")));
  await keeper.kill();
  await startWorkflow(await useServer(binary));
  expect([isAlive(unrecorded), existsSync(serverPath("database-damaged"))]).toEqual([false, false]);
});

test.each([
  ["the database is deleted", () => rmSync(databaseFile())],
  ["the server's whole folder is deleted", () => rmSync(serverPath(), { recursive: true })],
])("when %s under a running server, a fresh one replaces it", async (_, remove) => {
  const first = await useServer(binary);
  await startWorkflow(first);
  remove();
  expect(isHealthy(first)).toBe(false);
  const second = await useServer(binary);
  expect([isAlive(first.process), isHealthy(second), await hasWorkflow(second)]).toEqual([false, true, false]);
});

test.each(["", "not a database at all"])("a database that holds %j is set aside", async (content) => {
  await useServer(binary);
  await leaveServer();
  rmSync(`${databaseFile()}-wal`, { force: true });
  writeFileSync(databaseFile(), content);
  await startWorkflow(await useServer(binary));
  expect(existsSync(serverPath("database-damaged", "temporal.db"))).toBe(true);
});

test.each(["database or disk is full (13)", "bind: address already in use"])(
  "a start that fails with %j says so and keeps the database",
  async (cause) => {
    await startWorkflow(await useServer(binary));
    await leaveServer();
    const failing = writeProgram(path.join(scratchFolder(), "temporal"), `echo 'Error: ${cause}'; exit 1`);
    await expect(useServer(failing)).rejects.toThrow(cause);
    expect(await hasWorkflow(await useServer(binary))).toBe(true);
  },
);

test("a log past its bound is emptied", async () => {
  await useServer(binary);
  writeFileSync(logFile(), "x".repeat(2 ** 21));
  trimLog();
  expect(statSync(logFile()).size).toBeLessThan(2 ** 20);
});
