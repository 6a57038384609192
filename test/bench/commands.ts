import { execFileSync } from "node:child_process";
import { CLI } from "../support/world.ts";
import { abcd, inWorld, median } from "./runners.ts";

/** The median of several runs of node with these arguments, in milliseconds. */
function time(world, args, repeats = 15) {
  const once = () => {
    const start = performance.now();
    execFileSync(process.execPath, args, { cwd: world.repo, env: world.env, stdio: "ignore" });
    return performance.now() - start;
  };
  return median(Array.from({ length: repeats }, once));
}

const ms = (milliseconds) => `${milliseconds.toFixed(0)} ms`;

export async function* commands() {
  yield* await inWorld({ seconds: [0, 0, 0] }, async (world) => {
    await abcd(world, 3, 2);
    const bare = time(world, ["-e", "0"]);
    return Object.entries({ "--help": 1.5, status: 2.5 }).map(([command, factor]) => {
      const [taken, most] = [time(world, [CLI, command]), bare * factor + 50];
      return [`\`abcd ${command}\``, `${ms(taken)}; \`node -e 0\` ${ms(bare)}`, ms(most), taken <= most];
    });
  });
}

export async function* dryRun() {
  const of = (issues) => inWorld({ issues }, (world) => time(world, [CLI, "drain", "--dry-run"], 5));
  const [small, large] = [await of(1000), await of(10_000)];
  yield [
    "`--dry-run` on 1,000 and 10,000 issues",
    `${ms(small)} and ${ms(large)}`,
    "1.5 s, and linear",
    large <= 1500 && large <= small * 10,
  ];
}

export async function* afterwards() {
  yield await inWorld({ seconds: Array(1000).fill(0) }, async (world) => {
    const { wall } = await abcd(world, 1000, 8);
    const figures = ["status", "logs", "logs iss-500", "report", "report --html ../run.html"].map(
      (command) => `\`${command.replace(" ../run.html", "")}\` ${ms(time(world, [CLI, ...command.split(" ")], 5))}`,
    );
    return [
      "commands after a run of 1,000 issues",
      `${figures.join(", ")}; the run ${wall.toFixed(0)} s`,
      "none",
      true,
    ];
  });
}
