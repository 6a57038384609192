import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { World } from "../support/world.ts";

const PEER = path.join(import.meta.dirname, "../../node_modules/.cache/peer");
const RALPHY = path.join(PEER, "node_modules/ralphy-cli/bin.js");

/** At 425 MB it is no dev dependency. */
export function installRalphy() {
  if (!existsSync(RALPHY)) execFileSync("npm", ["install", "--prefix", PEER, "ralphy-cli@4.7.2"], { stdio: "inherit" });
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Gives `use` a world whose agent takes `seconds[n - 1]` over task n. */
export async function inWorld({ seconds = [], issues = seconds.length, settings = {}, ...options }, use) {
  const world = new World({ issues, settings: { check: false, review: false, ...settings }, ...options });
  world.write(
    "../bin/claude",
    `#!/bin/bash\nWORLD='${world.root}'\nsource '${import.meta.dirname}/agent.bash'\n`,
    0o755,
  );
  world.write("../seconds", seconds.join("\n"));
  // As a clone would have it.
  world.sh("git gc -q");
  try {
    return await use(world);
  } finally {
    await world.destroy();
  }
}

/** In seconds: from the command to its exit, and to the first agent. Throws unless every task's file is on the target. */
async function timed(world, tasks, run) {
  const typed = Date.now() / 1000;
  await run();
  const wall = Date.now() / 1000 - typed;
  const done = world.sh("git ls-tree --name-only main", world.target).match(/^task-/gm)?.length;
  if (done !== tasks) throw new Error(`${done} of ${tasks} tasks are on the target`);
  const starts = world
    .read("../started")
    .trim()
    .split("\n")
    .map((line) => Number(line.split(" ")[1]));
  return { wall, first: Math.min(...starts) - typed };
}

export const abcd = (world, tasks, lanes) => timed(world, tasks, () => world.drive(`--lanes ${lanes} --max ${tasks}`));

export function ralphy(world, tasks, lanes) {
  const list = Array.from(
    { length: tasks },
    (_, index) => `  - { title: "Task ${index + 1} is not done", completed: false, parallel_group: 1 }`,
  );
  world.write("tasks.yaml", `tasks:\n${list.join("\n")}\n`);
  world.sh("git rm -qr .abcd && git add tasks.yaml && git commit -qm Tasks");
  const args = [RALPHY, "--yaml", "tasks.yaml", "--no-browser", "--parallel", "--max-parallel", `${lanes}`];
  return timed(world, tasks, () =>
    once(spawn(process.execPath, args, { cwd: world.repo, env: world.env, stdio: "ignore" }), "exit"),
  );
}

/** The same order on the same lanes, with no overhead. */
export function ideal(seconds, lanes) {
  const freeAt = Array(lanes).fill(0);
  for (const duration of seconds) freeAt[freeAt.indexOf(Math.min(...freeAt))] += duration;
  return Math.max(...freeAt);
}

/** Log-normal: median 1.5 s, sigma 1, at most 12 s. */
export function durations(count, seed) {
  const uniform = (...keys) => (createHash("sha256").update(keys.join()).digest().readUInt32BE() + 1) / 2 ** 32;
  return Array.from({ length: count }, (_, task) => {
    const normal = Math.sqrt(-2 * Math.log(uniform(seed, task, 0))) * Math.cos(2 * Math.PI * uniform(seed, task, 1));
    return Number(Math.min(12, 1.5 * Math.exp(normal)).toFixed(2));
  });
}
