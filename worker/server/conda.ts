import { copyFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { TEMPORAL_VERSION } from "./release.ts";

export const CONDA_PROGRAMS = ["micromamba", "mamba", "conda"];

/** Returns the path of the binary, inside `folder`. */
export async function installWithConda(conda: string, folder: string): Promise<string> {
  const prefix = path.join(folder, "prefix");
  // Whatever channels the person has configured, only conda-forge is asked.
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, `temporalio-cli=${TEMPORAL_VERSION}`];
  const { failed, stderr, shortMessage } = await execa(conda, args, {
    stdin: "ignore",
    timeout: 600_000,
    reject: false,
  });
  if (failed) throw new Error(stderr.trim().split("\n").at(-1) || shortMessage);
  // The prefix may only link to conda's own cache, which the person is free to clean.
  const binary = path.join(folder, "temporal");
  copyFileSync(path.join(prefix, "bin", "temporal"), binary);
  return binary;
}
