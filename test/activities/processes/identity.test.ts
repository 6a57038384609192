import { copyFileSync, existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { identify, isAlive, signal } from "../../../activities/processes/identity.ts";
import * as macos from "../../../activities/processes/macos.ts";
import { eventually, scratchFolder, startProcess } from "../../support/scripts.ts";

test("a process is alive until it ends, even while stopped", async () => {
  const { child, exited } = startProcess("sleep", ["600"]);
  const identity = identify(child.pid);
  signal(identity, "SIGSTOP");
  expect(isAlive(identity)).toBe(true);
  signal(identity, "SIGKILL");
  await exited;
  expect([isAlive(identity), identify(child.pid)]).toEqual([false, undefined]);
});

test.each([{ started: "1" }, { boot: "another" }])("the new owner of a pid is never signalled: %o", async (other) => {
  const { child, nextLine } = startProcess("cat", []);
  const former = { ...identify(child.pid), ...other };
  expect(isAlive(former)).toBe(false);
  signal(former, "SIGKILL");
  child.stdin.write("still here\n");
  expect(await nextLine()).toBe("still here");
});

test("a zombie is not alive", async () => {
  const { child, nextLine } = startProcess("sh", ["-c", "sleep 600 & echo $!; kill -STOP $$"]);
  const identity = identify(Number(await nextLine()));
  child.kill("SIGSTOP");
  signal(identity, "SIGKILL");
  await eventually(() => !isAlive(identity));
  expect(process.kill(identity.pid, 0)).toBe(true);
});

test.runIf(process.platform === "linux")("a name with spaces and parentheses does not hide a process", () => {
  const program = path.join(scratchFolder(), "a) Z (b");
  copyFileSync("/bin/sh", program);
  const identity = identify(startProcess(program, []).child.pid);
  expect(Number(identity.started)).toBeGreaterThanOrEqual(Number(identify(process.pid).started));
});

test.runIf(existsSync("/bin/ps"))("the table read through ps gives a process's parent, group and start", () => {
  const { pid } = startProcess("sleep", ["600"], { detached: true }).child;
  expect(macos.find(pid)).toEqual({ pid, parent: process.pid, group: pid, started: expect.stringMatching(/\d:\d\d/) });
  expect(macos.list()).toContainEqual(macos.find(pid));
});
