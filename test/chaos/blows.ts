import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { processesOf, runFolderOf } from "../support/hosts.ts";
import { until } from "../support/world.ts";

export const DRAIN = "drain --drive --yes --until 1h";

/** Each gives the name of what it did, or nothing while its victim does not exist. */
export const BLOWS = {
  // Until there is a keeper, the CLI is all that there is.
  cli: (world, random) =>
    processesOf(world, "keeper").length > 0 ? kill(world, "cli", random) : BLOWS.all(world, random),
  keeper: (world) => killOneHost(world, "keeper"),
  worker: (world) => killOneHost(world, "worker"),
  async server(world, random) {
    const dealt = kill(world, "server", random);
    // The keeper now replaces the worker, and killing it in that instant would be killing both.
    if (dealt) await sleep(700);
    return dealt;
  },
  agent: (world, random) => kill(world, "agent", random),
  async all(world, random) {
    await until(async () => {
      const frozen = freeze(world);
      world.signal("SIGKILL", frozen);
      return frozen.length === 0;
    });
    void world.abcd(runFolderOf(world) ? `resume ${random() < 0.5 ? "--drive" : ""}` : DRAIN);
    return "all";
  },
  async freeze(world, random) {
    const frozen = freeze(world);
    await sleep(random() * 4500);
    world.signal("SIGCONT", frozen);
    return "freeze";
  },
};

function kill(world, kind, random) {
  const victims = processesOf(world, kind);
  if (victims.length === 0) return undefined;
  world.signal("SIGKILL", [victims[Math.floor(random() * victims.length)]]);
  return kind;
}

/** Each brings the other back, so one is killed only while it has its partner. */
function killOneHost(world, kind) {
  const all = world.processes();
  for (const worker of processesOf(world, "worker", all)) {
    const parent = Number(spawnSync("ps", ["-o", "ppid=", "-p", `${worker.pid}`]).stdout);
    const keeper = processesOf(world, "keeper", all).find(({ pid }) => pid === parent);
    if (!keeper) continue;
    world.signal("SIGKILL", [{ keeper, worker }[kind]]);
    return kind;
  }
  return undefined;
}

/** Stops everything on this machine. Origin is another, so the git that serves it is spared. */
function freeze(world) {
  const frozen = new Map();
  const onOrigin = /git[- ](receive|upload)-pack | GIT_DIR=\.( |$)/;
  for (;;) {
    const fresh = world.processes().filter(({ pid, command }) => !frozen.has(pid) && !onOrigin.test(command));
    if (fresh.length === 0) return [...frozen.values()];
    world.signal("SIGSTOP", fresh);
    for (const process of fresh) frozen.set(process.pid, process);
  }
}
