// npm run chaos -- [--rounds 200] [--seed 1] [--parallel 2]
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import * as z from "zod";
import { setup } from "../support/temporal-binary.ts";
import { playRound } from "./round.ts";

const count = z.coerce.number().int().positive();
const { values } = parseArgs({
  options: { rounds: { type: "string" }, seed: { type: "string" }, parallel: { type: "string" } },
});
const { rounds, seed, parallel } = z
  .object({ rounds: count.default(200), seed: count.default(1), parallel: count.default(2) })
  .parse(values);

await setup();
const seeds = Array.from({ length: rounds }, (_, index) => seed + index);
const played = await pLimit(parallel).map(seeds, async (seed) => {
  const began = Date.now();
  const { dealt, faults, folder } = await playRound(seed);
  const seconds = ((Date.now() - began) / 1000).toFixed(1);
  console.log(
    `seed ${seed}: ${faults.length > 0 ? "FAILED" : "ok"} in ${seconds} s (${dealt.join(", ") || "no blow"})`,
  );
  if (faults.length > 0) {
    const help = [`Kept: ${folder}`, `Again: npm run chaos -- --rounds 1 --seed ${seed}`];
    console.log([...faults, ...help].map((line) => `  ${line}`).join("\n"));
  }
  return { seed, dealt, faults };
});

const failed = played.filter(({ faults }) => faults.length > 0).map(({ seed }) => seed);
const blows = played.flatMap(({ dealt }) => dealt);
const tally = [...new Set(blows)].sort().map((blow) => `${blow} ${blows.filter((one) => one === blow).length}`);
console.log(`\n${rounds - failed.length} of ${rounds} rounds passed. ${blows.length} blows: ${tally.join(", ")}.`);
if (failed.length > 0) console.log(`Failed seeds: ${failed.join(", ")}`);
process.exitCode = failed.length > 0 ? 1 : 0;
