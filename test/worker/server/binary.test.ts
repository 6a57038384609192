import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../../worker/find-program.ts";
import { bundleScript, eventually, scratchFolder, startProcess, writeProgram } from "../../support/scripts.ts";

const cli = (server) => `echo 'temporal version 0.0.0-DEV (Server ${server}, UI 2.49.1)'`;

/** A machine with no Temporal and no conda, and a release on loopback. */
async function machine() {
  const home = scratchFolder();
  const bin = path.join(home, "bin");
  mkdirSync(bin);
  for (const name of ["tar", "gzip", "mkdir", "cp"]) symlinkSync(findProgram(name), path.join(bin, name));
  const packed = writeProgram(path.join(home, "packed/temporal"), cli("1.31.0"));
  const archive = execFileSync("tar", ["-czf", "-", "temporal"], { cwd: path.dirname(packed) });
  const host = { requests: 0, answer: (response) => response.end(archive) };
  const server = createServer((_, response) => {
    host.requests += 1;
    host.answer(response);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const release = {
    url: `http://127.0.0.1:${server.address().port}/temporal.tar.gz`,
    sha256: createHash("sha256").update(archive).digest("hex"),
  };
  const script = bundleScript(`import { temporalBinary, temporalProblems } from "./worker/server/binary.ts";
    const progress = [];
    const result = await temporalBinary((line) => progress.push(line), ${JSON.stringify(release)})
      .then((binary) => ({ binary }), (error) => ({ refusal: error.message }));
    console.log(JSON.stringify({ ...result, progress, problems: temporalProblems() }));`);
  const start = (env) => startProcess(process.execPath, [script], { env: { HOME: home, PATH: bin, ...env } });
  const get = async (env) => JSON.parse(await start(env).nextLine());
  return { bin, packed, host, start, get };
}

test("the release is fetched once, with progress, even for two at once", async () => {
  const { host, get, packed } = await machine();
  const [one, other] = await Promise.all([get(), get()]);
  expect(readFileSync(one.binary)).toEqual(readFileSync(packed));
  expect([...one.progress, ...other.progress]).toEqual([expect.stringContaining("Fetching the Temporal CLI 1.7.0")]);
  expect([other.binary, (await get()).binary, host.requests]).toEqual([one.binary, one.binary, 1]);
});

test.each([
  ["SHA-256", (response) => response.end("something else")],
  ["404", (response) => response.writeHead(404).end()],
])("a download with a bad answer (%s) is refused with what to install, and not kept", async (cause, answer) => {
  const { host, get } = await machine();
  host.answer = answer;
  expect((await get()).refusal).toMatch(new RegExp(`${cause}.*Install version 1.7.0`, "s"));
  expect((await get()).binary).toBeUndefined();
});

test("a fetch killed halfway leaves nothing behind the next one", async () => {
  const { host, get, start } = await machine();
  const whole = host.answer;
  host.answer = (response) => response.write("half");
  const killed = start();
  await eventually(() => host.requests === 1);
  await killed.kill();
  host.answer = whole;
  expect(readdirSync(path.dirname((await get()).binary)).sort()).toEqual(["lock", "temporal-1.7.0"]);
});

test("conda is asked for conda-forge alone, before the release", async () => {
  const { bin, host, get, packed } = await machine();
  writeProgram(path.join(bin, "mamba"), `echo "$@" > "$0.args"; mkdir -p "$5/bin"; cp '${packed}' "$5/bin"`);
  expect([(await get()).binary, host.requests]).toEqual([expect.stringContaining("temporal-1.7.0"), 0]);
  expect(readFileSync(path.join(bin, "mamba.args"), "utf8")).toContain(
    "--override-channels --channel conda-forge temporalio-cli=1.7.0",
  );
});

test("a conda that fails gives way to the release", async () => {
  const { bin, host, get } = await machine();
  writeProgram(path.join(bin, "conda"), "exit 1");
  expect([(await get()).binary, host.requests]).toEqual([expect.stringContaining("temporal-1.7.0"), 1]);
});

test("ABCD_TEMPORAL_BIN comes before the cache, and that before a CLI on PATH, which must be new enough", async () => {
  const { bin, get, packed } = await machine();
  const onPath = writeProgram(path.join(bin, "temporal"), cli("1.32.1"));
  expect((await get()).binary).toBe(onPath);
  writeProgram(onPath, cli("1.24.0"));
  const cached = (await get()).binary;
  expect(cached).toContain("temporal-1.7.0");
  writeProgram(onPath, cli("1.32.1"));
  expect((await get()).binary).toBe(cached);
  expect((await get({ ABCD_TEMPORAL_BIN: packed })).binary).toBe(packed);
});

test("an ABCD_TEMPORAL_BIN that is no program is refused, and nothing is fetched", async () => {
  const { bin, host, get } = await machine();
  for (const named of [bin, path.join(bin, "missing"), "missing"]) {
    const { refusal, problems } = await get({ ABCD_TEMPORAL_BIN: named });
    expect(refusal).toContain(`ABCD_TEMPORAL_BIN is "${named}"`);
    expect(problems).toEqual([refusal]);
  }
  expect(host.requests).toBe(0);
});
