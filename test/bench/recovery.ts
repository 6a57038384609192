import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { processesOf } from "../support/hosts.ts";
import { until, World } from "../support/world.ts";
import { startClock } from "../workflows/clock/clock.ts";
import { hardDays } from "../workflows/clock/scenarios.ts";
import { DAY } from "../workflows/clock/world.ts";
import { median } from "./runners.ts";

/** A started run whose implementer follows `plan`. */
async function running(plan, use) {
  const world = new World({ settings: { waits: {} }, plans: { implementer: `open begun; ${plan}` } });
  try {
    await world.start("--until 1d");
    await world.opened("begun");
    return await use(world);
  } finally {
    await world.destroy();
  }
}

/** From a blow until the run has launched its next agent, in seconds. */
const recovery = (blow) =>
  running("await go; write; fixed", async (world) => {
    await sleep(1000);
    const from = await blow(world);
    return ((await until(() => world.launches()[1])).at - from) / 1000;
  });

export async function* recoveries({ repeats = 5 }) {
  const killing = (kind) => (world) => {
    world.signal("SIGKILL", processesOf(world, kind));
    world.open("go");
    return Date.now();
  };
  const reboot = async (world) => {
    await world.cutPower();
    const typed = Date.now();
    await world.ok("resume");
    return typed;
  };
  for (const [workload, blow, most] of [
    ["`abcd resume` to the first agent", reboot, 3],
    ["a killed worker to the next agent", killing("worker"), 5],
    ["a killed server to the next agent", killing("server"), 5],
  ]) {
    const times = [];
    for (let run = 0; run < repeats; run++) times.push(await recovery(blow));
    yield [workload, `${median(times).toFixed(1)} s`, `${most} s`, median(times) <= most];
  }
}

export async function* waiting() {
  yield await running("limited 30000", async (world) => {
    // By then its idle git children have left.
    await sleep(75_000);
    const pids = world.processes().map(({ pid }) => pid);
    const sum = (file, pick) =>
      pids.reduce((total, pid) => total + pick(readFileSync(`/proc/${pid}/${file}`, "utf8")), 0);
    const ticks = () =>
      sum("stat", (text) =>
        text
          .split(") ")[1]
          .split(" ")
          .slice(11, 13)
          .map(Number)
          .reduce((a, b) => a + b),
      );
    const before = ticks();
    await sleep(60_000);
    // A tick is a hundredth of a second, so ticks a second is percent of a core.
    const percent = (ticks() - before) / 60;
    const megabytes = sum("status", (text) => Number(text.match(/VmRSS:\s*(\d+)/)[1])) / 1024;
    const figures = `${percent.toFixed(2)}% of a core, ${megabytes.toFixed(0)} MB in ${pids.length} processes`;
    return ["a waiting run, for a minute", figures, "1%, 400 MB", percent < 1 && megabytes < 400];
  });
}

export async function* month() {
  setFlagsFromString("--expose-gc");
  const heaps = [];
  const weigh = () => {
    runInNewContext("gc")();
    heaps.push(process.memoryUsage().heapUsed / 2 ** 20);
  };
  const clock = await startClock();
  const events = [8, 29].map((day) => ({ at: day * DAY, act: weigh }));
  const { histories, world } = await clock.simulate({ ...hardDays(30), events });
  const longest = Math.max(...(await histories()).map(({ events }) => events.length));
  await clock.stop();
  const figures = `${world.state.landed.length} landed; longest history ${longest} events; heap ${heaps[0].toFixed(0)} MB on day 8, ${heaps[1].toFixed(0)} MB on day 29`;
  yield ["30 simulated days", figures, "flat", longest < 2200 && heaps[1] < heaps[0] * 1.1];
}
