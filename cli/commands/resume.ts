import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { Refusal } from "../../activities/refusal.ts";
import { readCheckpoint } from "../../activities/run/checkpoint.ts";
import { checkoutsFolder } from "../../activities/run/folders.ts";
import { readRunFile } from "../../activities/run/run-file.ts";
import { carryOn } from "../run/carry-on.ts";
import { host, refuseInsideLaunch } from "../run/host.ts";
import { isInProgress, lastRun, observe } from "../run/observe.ts";
import { statusJson, statusText } from "../views/status.ts";

export async function resume(options: { drive?: boolean; all?: boolean; json?: boolean }): Promise<void> {
  refuseInsideLaunch();
  if (options.all && options.drive)
    throw new Refusal("--drive shows one run, and --all resumes every one.", "Leave one of them out.");
  if (options.all) return resumeAll(options);
  const run = lastRun();
  if (isInProgress(run)) return carryOn(run, { ...options, after: readCheckpoint(run).events });
  const seen = observe(run);
  console.log(options.json ? JSON.stringify(statusJson(seen)) : `There is nothing to resume.\n${statusText(seen)}`);
}

/** One checkout's trouble does not keep the others from going on. */
async function resumeAll({ json }: { json?: boolean }): Promise<void> {
  const folders = existsSync(checkoutsFolder()) ? readdirSync(checkoutsFolder()) : [];
  const resumed: string[] = [];
  for (const folder of folders) {
    try {
      const run = readRunFile(path.join(checkoutsFolder(), folder));
      if (!run || !isInProgress(run)) continue;
      if (!existsSync(run.root)) throw new Error(`its checkout ${run.root} is gone`);
      await host(run);
      resumed.push(run.root);
    } catch (error) {
      process.exitCode = 2;
      console.error(`abcd: the run of ${folder} was not resumed: ${(error as Error).message}`);
    }
  }
  console.log(
    json
      ? JSON.stringify({ resumed })
      : resumed.map((root) => `Resumed ${root}`).join("\n") || "There is nothing to resume.",
  );
}
