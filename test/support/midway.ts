import path from "node:path";
import { Client, Connection } from "@temporalio/client";
import { expect, onTestFinished } from "vitest";
import { testWorld } from "./test-world.ts";
import { until } from "./world.ts";

/** The first implementer makes an edit and waits for the gate `go`. No later one makes that edit again. */
export const MIDWAY = { "implementer.1": "speak; write half.txt; open edited; await go; write; fixed" };

/** A world whose one lane is in the middle of its work. */
export async function midway({ flags = "--until 1h", env = {}, ...options } = {}) {
  const world = testWorld({ plans: MIDWAY, ...options });
  await world.start(flags, { env });
  await world.opened("edited");
  return world;
}

/** Lets the run finish: the issue landed once with its first edit, after this many implementers, and nothing is left. */
export async function expectFinish(world, implementers) {
  world.open("go");
  expect(await world.ended()).toMatchObject({ ended: "empty", landed: ["iss-1"], handedBack: [] });
  expect(world.landed()).toEqual(["iss-1"]);
  expect(world.sh("git show main:half.txt", world.target)).toBe("fixed");
  expect(world.launches("implementer")).toHaveLength(implementers);
  await nothingRuns(world);
}

export const nothingRuns = (world) => until(() => world.processes().length === 0, "no process remains");

/** The run's workflow on the world's own server, as the Web UI reaches it. */
export async function workflowOf(world) {
  const { address } = JSON.parse(world.read(`${world.env.ABCD_HOME}/server/server.json`));
  const connection = await Connection.connect({ address });
  onTestFinished(() => connection.close());
  return new Client({ connection }).workflow.getHandle(path.basename((await world.status()).ui));
}
