// npm run bench -- [workload…] [--repeats n]
import { execFileSync, spawnSync } from "node:child_process";
import os from "node:os";
import { parseArgs } from "node:util";
import { temporalBinary } from "../../worker/server/binary.ts";
import { afterwards, commands, dryRun } from "./commands.ts";
import { month, recoveries, waiting } from "./recovery.ts";
import { installRalphy } from "./runners.ts";
import { checks, cold, instant, ledger, mixed } from "./throughput.ts";

const WORKLOADS = { mixed, instant, checks, cold, commands, dryRun, ledger, afterwards, recoveries, waiting, month };
const options = { repeats: { type: "string" }, isolated: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });

if (!values.isolated) {
  // Another's program is run only where it can reach nothing but loopback.
  installRalphy();
  const env = { ...process.env, ABCD_TEMPORAL_BIN: await temporalBinary(console.error) };
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1), "--isolated"];
  process.exit(spawnSync("unshare", ["--map-root-user", "--net", ...again], { env, stdio: "inherit" }).status ?? 1);
}

execFileSync("ip", ["link", "set", "lo", "up"]);
const git = execFileSync("git", ["version"], { encoding: "utf8" }).trim();
console.log(`${os.cpus().length} cores of ${os.cpus()[0].model}, Node ${process.version}, ${git}\n`);
console.log("| workload | measured | target | met |\n|---|---|---|---|");
for (const name of positionals.length > 0 ? positionals : Object.keys(WORKLOADS)) {
  if (!WORKLOADS[name]) throw new Error(`The workloads are ${Object.keys(WORKLOADS).join(", ")}`);
  for await (const [workload, measured, target, met] of WORKLOADS[name]({
    repeats: values.repeats && Number(values.repeats),
  })) {
    console.log(`| ${workload} | ${measured} | ${target} | ${met ? "yes" : "no"} |`);
  }
}
