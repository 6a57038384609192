import { abcd, durations, ideal, inWorld, median, ralphy } from "./runners.ts";

const s = (seconds) => `${seconds.toFixed(1)} s`;

async function both(seconds, lanes) {
  const ours = await inWorld({ seconds }, (world) => abcd(world, seconds.length, lanes));
  const theirs = await inWorld({ seconds }, (world) => ralphy(world, seconds.length, lanes));
  return { ours, theirs, best: ideal(seconds, lanes) };
}

export async function* mixed({ repeats = 5 }) {
  const runs = [];
  for (let seed = 1; seed <= repeats; seed++) runs.push(await both(durations(96, seed), 8));
  const of = (figure) => median(runs.map(figure));
  const ratio = of(({ ours, theirs }) => ours.wall / theirs.wall);
  const figures = `${s(of(({ ours }) => ours.wall))}; ralphy ${s(of(({ theirs }) => theirs.wall))}; ratio ${ratio.toFixed(2)}`;
  yield ["96 tasks, 8 lanes, log-normal", figures, "ratio 0.5", ratio <= 0.5];
  const over = of(({ ours, best }) => (ours.wall - ours.first) / best - 1);
  yield [
    "the same, from the first launch",
    `${(over * 100).toFixed(0)}% over the ideal of ${s(of(({ best }) => best))}`,
    "15%",
    over <= 0.15,
  ];
}

export async function* instant({ repeats = 3 }) {
  const runs = [];
  for (let run = 0; run < repeats; run++) runs.push(await both(Array(100).fill(0), 4));
  const [ours, theirs] = ["ours", "theirs"].map((who) => median(runs.map((run) => run[who].wall)));
  yield [
    "100 instant tasks, 4 lanes",
    `${s(ours)}; ralphy ${s(theirs)}; ratio ${(ours / theirs).toFixed(2)}`,
    "ratio 1; the goal is 0.5",
    ours <= theirs,
  ];
}

export async function* checks() {
  const settings = { check: "echo >>$WORLD/checks; sleep 2", checks: 4 };
  yield await inWorld({ seconds: Array(40).fill(1), settings }, async (world) => {
    const { wall } = await abcd(world, 40, 8);
    const count = world.read("../checks").length;
    return ["40 one-second tasks, 8 lanes, a 2 s check", `${count} checks in ${s(wall)}`, "55 checks", count <= 55];
  });
}

export async function* cold({ repeats = 5 }) {
  const firsts = [];
  for (let run = 0; run < repeats; run++)
    firsts.push((await inWorld({ seconds: [0] }, (world) => abcd(world, 1, 2))).first);
  yield ["cold `abcd drain` to the first agent", `${median(firsts).toFixed(2)} s`, "2 s", median(firsts) <= 2];
}

export async function* ledger() {
  const each = (issues) =>
    inWorld({ issues }, async (world) => {
      await abcd(world, 40, 2);
      const starts = world
        .read("../started")
        .trim()
        .split("\n")
        .map((line) => Number(line.split(" ")[1]));
      // The first lanes make their worktrees, which later ones reuse.
      return ((starts[39] - starts[9]) / 30) * 1000;
    });
  const [small, large] = [await each(100), await each(10_000)];
  const figures = `${(large - small).toFixed(0)} ms more (${large.toFixed(0)} ms against ${small.toFixed(0)} ms)`;
  yield ["one more landed issue, among 10,000 rather than 100", figures, "250 ms more", large - small <= 250];
}
