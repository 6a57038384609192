import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import envPaths from "env-paths";
import { withLock } from "../../activities/processes/lock.ts";
import { Refusal } from "../../activities/refusal.ts";
import { findProgram, isProgram } from "../find-program.ts";
import { CONDA_PROGRAMS, installWithConda } from "./conda.ts";
import { downloadRelease, officialRelease, type Release, TEMPORAL_VERSION } from "./release.ts";

type Progress = (line: string) => void;

/** The oldest server known to take every flag that abcd passes. */
const OLDEST_SERVER = { major: 1, minor: 31 };

/** The path of a Temporal CLI, which is fetched once if this machine has none. */
export async function temporalBinary(onProgress: Progress, release = officialRelease()): Promise<string> {
  const [problem] = temporalProblems();
  if (problem) throw new Refusal(problem);
  const found = namedBinary() ?? cachedBinary() ?? binaryOnPath();
  if (found) return found;
  return withLock(path.join(cacheFolder(), "lock"), () => cachedBinary() ?? fetchBinary(onProgress, release));
}

/** What is known to be wrong without fetching anything. */
export function temporalProblems(): string[] {
  const named = process.env.ABCD_TEMPORAL_BIN;
  if (!named || isProgram(namedBinary() ?? "")) return [];
  return [
    `ABCD_TEMPORAL_BIN is ${JSON.stringify(named)}, which is not a program that can be run.\n` +
      "  Set it to the path of the Temporal CLI, or unset it and abcd fetches one.",
  ];
}

function namedBinary(): string | undefined {
  const named = process.env.ABCD_TEMPORAL_BIN;
  if (!named) return undefined;
  return named.includes("/") ? path.resolve(named) : findProgram(named);
}

function cachedBinary(): string | undefined {
  return isProgram(cachedFile()) ? cachedFile() : undefined;
}

function binaryOnPath(): string | undefined {
  const binary = findProgram("temporal");
  return binary && isSuitable(binary) ? binary : undefined;
}

function isSuitable(binary: string): boolean {
  const { stdout } = spawnSync(binary, ["--version"], { encoding: "utf8", timeout: 30_000 });
  // conda-forge's build calls itself 0.0.0-DEV, so only the server's version tells.
  const [, major, minor] = /Server (\d+)\.(\d+)/.exec(stdout ?? "") ?? [];
  return Number(major) === OLDEST_SERVER.major && Number(minor) >= OLDEST_SERVER.minor;
}

async function fetchBinary(onProgress: Progress, release: Release | undefined): Promise<string> {
  const routes = CONDA_PROGRAMS.flatMap((name) => findProgram(name) ?? []).map((conda) => ({
    source: `conda-forge, with ${path.basename(conda)}`,
    fetchInto: (folder: string) => installWithConda(conda, folder),
  }));
  if (release)
    routes.push({ source: release.url, fetchInto: (folder) => downloadRelease(release, folder, onProgress) });
  const failures: string[] = [];
  for (const { source, fetchInto } of routes) {
    onProgress(`Fetching the Temporal CLI ${TEMPORAL_VERSION}, once, from ${source}`);
    try {
      const binary = await fetchInto(mkdtempSync(path.join(cacheFolder(), "fetching-")));
      if (!isSuitable(binary)) throw new Error("what arrived does not run here");
      // It appears whole or not at all.
      renameSync(binary, cachedFile());
      return cachedFile();
    } catch (error) {
      failures.push(`From ${source}: ${(error as Error).message}`);
    } finally {
      removeLeftovers();
    }
  }
  throw new Refusal(
    "The Temporal CLI is not installed and could not be fetched.",
    ...failures,
    `Install version ${TEMPORAL_VERSION} or later (brew install temporal, or https://docs.temporal.io/cli),`,
    "then put it on PATH or name it in ABCD_TEMPORAL_BIN.",
  );
}

/** Of this fetch, and of any that was killed. */
function removeLeftovers(): void {
  for (const name of readdirSync(cacheFolder()).filter((entry) => entry.startsWith("fetching-"))) {
    rmSync(path.join(cacheFolder(), name), { recursive: true, force: true, maxRetries: 5 });
  }
}

function cachedFile(): string {
  return path.join(cacheFolder(), `temporal-${TEMPORAL_VERSION}`);
}

function cacheFolder(): string {
  return path.resolve(envPaths("abcd", { suffix: "" }).cache, "temporal");
}
