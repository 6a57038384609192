import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createSecureServer } from "node:http2";
import path from "node:path";
import { Client } from "@temporalio/client";
import { NativeConnection } from "@temporalio/worker";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Refusal } from "../../../activities/refusal.ts";
import { findProgram } from "../../../worker/find-program.ts";
import { connectionSettings } from "../../../worker/server/connection.ts";
import { SERVER_FLAGS } from "../../../worker/server/flags.ts";
import { usesOwnServer } from "../../../worker/server/own-server.ts";
import { freePort } from "../../../worker/server/ports.ts";
import { eventually, scratchFolder, startProcess } from "../../support/scripts.ts";

const composeFile = path.join(import.meta.dirname, "../../../docker-compose.yml");
const composeFlags = readFileSync(composeFile, "utf8").match(/(?<=^ +- )--.*/gm);
const setupFlags = composeFlags.filter((flag) => !/^--(ip|db-filename)=/.test(flag));

function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

beforeEach(() => {
  const home = scratchFolder();
  for (const name of Object.keys(process.env)) if (name.startsWith("TEMPORAL_")) vi.stubEnv(name, "");
  setVariables({ HOME: home, XDG_CONFIG_HOME: path.join(home, "Library/Application Support") });
  const folder = path.join(process.env.XDG_CONFIG_HOME, "temporalio");
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    path.join(folder, "temporal.toml"),
    `[profile.default]\naddress = "stray.invalid:7233"\napi_key = "stray"\n
     [profile.work]\naddress = "work.invalid:7233"\nnamespace = "team"\n[profile.bare]\nnamespace = "x"\n`,
  );
});

test("a stray default profile or namespace does not redirect a run", () => {
  setVariables({ TEMPORAL_NAMESPACE: "other" });
  expect(usesOwnServer()).toBe(false);
  expect(connectionSettings("127.0.0.1:1")).toEqual({ options: { address: "127.0.0.1:1" }, namespace: "default" });
});

test("TEMPORAL_ADDRESS is not sent the default profile's key", () => {
  setVariables({ TEMPORAL_ADDRESS: "mine.invalid:7233" });
  expect(usesOwnServer()).toBe(true);
  expect(connectionSettings(undefined)).toEqual({ options: { address: "mine.invalid:7233" }, namespace: "default" });
});

test("a profile that is named is used", () => {
  setVariables({ TEMPORAL_PROFILE: "work" });
  expect(usesOwnServer()).toBe(true);
  expect(connectionSettings(undefined)).toEqual({ options: { address: "work.invalid:7233" }, namespace: "team" });
});

test.each([
  [{ TEMPORAL_PROFILE: "absent" }, "absent"],
  [{ TEMPORAL_PROFILE: "bare" }, "no server address"],
  [{ TEMPORAL_ADDRESS: "mine.invalid:7233", TEMPORAL_TLS_CLIENT_CERT_PATH: "/no/such.pem" }, "/no/such.pem"],
])("%o is refused with its cause", (variables, cause) => {
  setVariables(variables);
  expect(() => connectionSettings(undefined)).toThrow(Refusal);
  expect(() => connectionSettings(undefined)).toThrow(cause);
});

test.runIf(findProgram("openssl"))("an API key reaches the server over TLS", async () => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => path.join(process.env.HOME, name));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  const rest = ["-addext", "basicConstraints=CA:FALSE", "-keyout", key, "-out", cert];
  execFileSync("openssl", [...request.split(" "), ...rest], { stdio: "ignore" });
  const authorizations = [];
  const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, (call, answer) => {
    authorizations.push(call.headers.authorization);
    answer.setHeader("content-type", "application/grpc");
    answer.addTrailers({ "grpc-status": "0" });
    answer.end(Buffer.alloc(5));
  });
  server.listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  setVariables({
    TEMPORAL_ADDRESS: `127.0.0.1:${server.address().port}`,
    TEMPORAL_API_KEY: "made-up",
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: cert,
    TEMPORAL_TLS_SERVER_NAME: "localhost",
  });
  await (await NativeConnection.connect(connectionSettings(undefined).options)).close();
  expect(authorizations).toContain("Bearer made-up");
});

test("docker-compose.yml sets its server up like the managed one", () => {
  expect(setupFlags).toEqual(SERVER_FLAGS);
});

test.runIf(findProgram("docker-compose"))("docker-compose accepts the file", () => {
  expect(spawnSync("docker-compose", ["--file", composeFile, "config", "--quiet"]).status).toBe(0);
});

test("a server started apart with the compose file's flags is reached through the variables", async () => {
  const port = await freePort();
  const args = ["server", "start-dev", "--ip=127.0.0.1", `--port=${port}`, "--headless", "--namespace=team"];
  const database = `--db-filename=${process.env.HOME}/temporal.db`;
  startProcess(process.env.ABCD_TEMPORAL_BIN, [...args, database, ...setupFlags], { env: { HOME: scratchFolder() } });
  setVariables({ TEMPORAL_ADDRESS: `127.0.0.1:${port}`, TEMPORAL_NAMESPACE: "team" });
  const { options, namespace } = connectionSettings(undefined);
  const connection = await eventually(() => NativeConnection.connect(options).catch(() => undefined));
  onTestFinished(() => connection.close());
  const handle = await new Client({ connection, namespace }).workflow.start("any", { workflowId: "a", taskQueue: "q" });
  expect([namespace, (await handle.describe()).status.name]).toEqual(["team", "RUNNING"]);
});
