import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, expect, test } from "vitest";
import { processesOf } from "../support/hosts.ts";
import { MIDWAY, nothingRuns } from "../support/midway.ts";
import { startProcess } from "../support/scripts.ts";
import { testWorld } from "../support/test-world.ts";
import { CLI, until } from "../support/world.ts";

// In a mount namespace of the test's own, so that no mount can outlive it.
const mounting = (folder, then) => ["-Urm", "sh", "-c", `mount -t tmpfs -o size=64m abcd '${folder}' && ${then}`];
const canMount = spawnSync("unshare", mounting(tmpdir(), "true")).status === 0;

/** A run whose home fills up while its agent is at work. */
async function fillMidway() {
  const world = testWorld({ plans: MIDWAY });
  mkdirSync(world.env.ABCD_HOME);
  const mount = startProcess("unshare", mounting(world.env.ABCD_HOME, "echo mounted && exec cat"));
  await mount.nextLine();
  const enter = `nsenter --target ${mount.child.pid} --user --mount --preserve-credentials`;
  const inside = (command) => world.sh(`${enter} sh -c 'cd ${world.repo} && ${command}'`);
  const abcd = (args) => JSON.parse(inside(`timeout 90 ${process.execPath} ${CLI} ${args} --json`));
  abcd("drain --yes --until 1h");
  await world.opened("edited");
  inside("cat /dev/zero >$ABCD_HOME/ballast || true");
  return { world, abcd, makeRoom: () => inside("rm $ABCD_HOME/ballast") };
}

describe.runIf(canMount)("a full disk", () => {
  test("is an outage wait that corrupts nothing, and the run goes on once there is room", async () => {
    const { world, abcd, makeRoom } = await fillMidway();
    world.open("go");
    await until(() => processesOf(world, "agent").length === 0);
    const { state, waits } = abcd("status");
    expect([state, waits[0].kind, waits[0].reason]).toEqual(["waiting", "outage", expect.stringContaining("is full")]);

    makeRoom();
    await until(() => abcd("status").state === "ended");
    expect(abcd("status")).toMatchObject({ ended: "empty", landed: ["iss-1"] });
    expect(world.landed()).toEqual(["iss-1"]);
    expect(world.sh("git fsck --no-dangling 2>&1; cat half.txt")).toBe("fixed");
    await nothingRuns(world);
  });

  test("does not keep the person from stopping the run", async () => {
    const { world, abcd } = await fillMidway();
    expect(abcd("stop")).toMatchObject({ ended: "stop" });
    expect(world.sh("git show abcd/iss-1:half.txt")).toBe("fixed");
    await nothingRuns(world);
  });
});
