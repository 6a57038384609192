import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ownIdentity } from "../../../activities/processes/identity.ts";
import { lockHolder, tryLock, withLock } from "../../../activities/processes/lock.ts";
import { bundleScript, scratchFolder, startProcess } from "../../support/scripts.ts";

test("a lock has one holder, and a second release frees nobody else's", () => {
  const folder = scratchFolder();
  const release = tryLock(folder);
  expect([tryLock(folder), lockHolder(folder)]).toEqual([undefined, ownIdentity()]);
  release();
  expect(lockHolder(folder)).toBeUndefined();
  const second = tryLock(folder);
  release();
  expect(tryLock(folder)).toBeUndefined();
  second();
  expect(readdirSync(folder)).toHaveLength(1);
});

test("asking who holds a lock creates nothing", () => {
  const folder = path.join(scratchFolder(), "lock");
  expect([lockHolder(folder), existsSync(folder)]).toEqual([undefined, false]);
});

test("an action that throws releases the lock", async () => {
  const folder = scratchFolder();
  await expect(withLock(folder, () => Promise.reject(new Error("no")))).rejects.toThrow("no");
  expect(lockHolder(folder)).toBeUndefined();
});

test.each(['{"pid":', JSON.stringify({ ...ownIdentity(), started: "1" })])("a lock left as %s is free", (content) => {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "7"), content);
  expect(tryLock(folder)).toBeTypeOf("function");
});

test("a frozen holder keeps the lock, and a killed one loses it at once", async () => {
  const folder = scratchFolder();
  const script = bundleScript(`import { tryLock } from "./activities/processes/lock.ts";
    tryLock(process.argv[2]); console.log("held"); process.stdin.resume();`);
  const holder = startProcess(process.execPath, [script, folder]);
  await holder.nextLine();
  holder.child.kill("SIGSTOP");
  expect(tryLock(folder)).toBeUndefined();
  await holder.kill();
  expect(tryLock(folder)).toBeTypeOf("function");
});

test("processes that race for a lock, and each die holding it, never lose an update", async () => {
  const folder = scratchFolder();
  const counter = path.join(folder, "counter");
  writeFileSync(counter, "0");
  const script = bundleScript(`import fs from "node:fs"; import { tryLock } from "./activities/processes/lock.ts";
    for (let turn = 1; ; turn++) {
      let release;
      while (!(release = tryLock("lock")));
      fs.writeFileSync("counter", String(Number(fs.readFileSync("counter", "utf8")) + 1));
      if (turn === 100) process.kill(process.pid, "SIGKILL");
      release();
    }`);
  await Promise.all([1, 2, 3, 4].map(() => startProcess(process.execPath, [script], { cwd: folder }).exited));
  expect(readFileSync(counter, "utf8")).toBe("400");
});
