import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { identify, isAlive } from "../../activities/processes/identity.ts";
import { bundleScript, eventually, scratchFolder, startProcess, writeProgram } from "../support/scripts.ts";

const source = `import { keepAwake } from "./worker/keep-awake.ts";
  process.stdin.on("data", keepAwake());`;

test.each([
  ["released", (caller) => caller.child.stdin.write("release\n")],
  ["its caller is killed", (caller) => caller.kill()],
])("sleep is held off until %s", async (_, end) => {
  const bin = scratchFolder();
  const pidFile = path.join(bin, "pid");
  const inhibitor = `echo $$ > '${pidFile}.new'; mv '${pidFile}.new' '${pidFile}'; for last; do :; done; exec "$last"`;
  for (const name of ["caffeinate", "systemd-inhibit"]) writeProgram(path.join(bin, name), inhibitor);
  const caller = startProcess(process.execPath, [bundleScript(source)], { env: { PATH: `${bin}:/usr/bin:/bin` } });
  await eventually(() => existsSync(pidFile));
  const held = identify(Number(readFileSync(pidFile, "utf8")));
  expect(isAlive(held)).toBe(true);
  await end(caller);
  await eventually(() => !isAlive(held));
});

test("a machine with no way to hold off sleep is no error", async () => {
  const caller = startProcess(process.execPath, [bundleScript(source)], { env: { PATH: scratchFolder() } });
  caller.child.stdin.end("release\n");
  expect(await caller.exited).toEqual([0, null]);
});
