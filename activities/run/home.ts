import { mkdirSync } from "node:fs";
import path from "node:path";
import envPaths from "env-paths";

/** The folder that holds Temporal's database, checkpoints, launch output and worktrees. */
export function abcdHome(): string {
  const paths = envPaths("abcd", { suffix: "" });
  // env-paths calls Linux's state folder "log".
  return path.resolve(process.env.ABCD_HOME || (process.platform === "linux" ? paths.log : paths.data));
}

export function makePrivateFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
