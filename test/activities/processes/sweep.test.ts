import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { identify, isAlive, signal } from "../../../activities/processes/identity.ts";
import { endProcesses } from "../../../activities/processes/sweep.ts";
import { bundleScript, startProcess } from "../../support/scripts.ts";

const STUBBORN = `process.on("SIGTERM", () => {}); console.log(process.pid); setInterval(() => {}, 1000);`;

function launch(source) {
  const value = randomUUID();
  const started = startProcess(process.execPath, ["-e", source], { detached: true, env: { SWEPT: value } });
  return { ...started, leader: identify(started.child.pid), marker: `SWEPT=${value}` };
}

test.each([
  ["left the session and cleared its environment", { detached: true, env: {} }, false],
  ["left the session and lost its parent", { detached: true }, true],
  ["cleared its environment and lost its parent", { env: {} }, true],
])("a descendant that ignores SIGTERM and %s is ended", async (_, options, orphaned) => {
  const args = JSON.stringify([process.execPath, ["-e", STUBBORN], { ...options, stdio: "inherit" }]);
  const { leader, marker, nextLine, kill } = launch(`require("child_process").spawn(...${args})`);
  const descendant = identify(Number(await nextLine()));
  onTestFinished(() => signal(descendant, "SIGKILL"));
  if (orphaned) await kill();
  await endProcesses({ leader, marker, grace: 100 });
  expect([isAlive(leader), isAlive(descendant)]).toEqual([false, false]);
});

test("a stopped process gets its chance to end cleanly, and the rest of the grace is not waited out", async () => {
  const { leader, marker, nextLine, exited } = launch(`process.on("SIGTERM", () => process.exit(7)); ${STUBBORN}`);
  await nextLine();
  signal(leader, "SIGSTOP");
  await endProcesses({ leader, marker, grace: 3_600_000 });
  expect(await exited).toEqual([7, null]);
});

test("a reused pid and a marker that only begins alike are left alone", async () => {
  const { leader, marker, nextLine } = launch(STUBBORN);
  await nextLine();
  await endProcesses({ leader: { ...leader, started: "1" }, marker: marker.slice(0, -1), grace: 0 });
  await endProcesses({ leader: { ...leader, boot: "another" }, marker: `${marker}x`, grace: 0 });
  expect(isAlive(leader)).toBe(true);
});

test("a sweeper that carries the marker spares itself", async () => {
  const script = bundleScript(`import { endProcesses } from "./activities/processes/sweep.ts";
    await endProcesses({ leader: undefined, marker: "SWEPT=" + process.env.SWEPT, grace: 0 });`);
  expect(await startProcess(process.execPath, [script], { env: { SWEPT: randomUUID() } }).exited).toEqual([0, null]);
});
