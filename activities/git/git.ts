import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** In milliseconds. */
  timeout?: number;
}

export interface GitResult {
  /** Undefined when git was ended or never started. */
  code: number | undefined;
  stdout: string;
  stderr: string;
}

/** Nobody is there to answer a prompt, and nothing that a repository holds may run as the runner. */
export const ENV = { GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
export const FLAGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  // By default a power cut can leave a ref that names an empty object.
  "core.fsync=objects,reference",
  "gc.auto=0",
  "maintenance.auto=false",
  "submodule.recurse=false",
  // Otherwise a newly filed issue follows its neighbours into resolved/.
  "merge.directoryRenames=false",
].flatMap((setting) => ["-c", setting]);

/** Runs git and gives its output without the last newline. Throws git's own words when it fails. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const result = await tryGit(cwd, args, options);
  if (result.code !== 0) throw gitError(args, result);
  return result.stdout;
}

/** Runs git where a failure is an answer. */
export function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const child = spawnGit(cwd, args, options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.end(options.input);
  return new Promise((resolve) => {
    const end = (code: number | null, silence: string): void =>
      resolve({
        code: code ?? undefined,
        stdout: output.stdout.replace(/\n$/, ""),
        stderr: output.stderr.trim() || silence,
      });
    child.on("error", (error) => end(null, error.message));
    // Its ssh may hold the pipes open after git has been ended.
    child.on("exit", (code) => code === null && end(null, child.killed ? "it timed out" : "it was ended"));
    child.on("close", (code) => end(code, ""));
  });
}

/** Starting git is much of what a lane costs, and execa would double the price. */
export function spawnGit(
  cwd: string,
  args: string[],
  { env, timeout }: GitOptions = {},
): ChildProcessWithoutNullStreams {
  const child = spawn("git", [...FLAGS, ...args], { cwd, timeout, env: { ...process.env, ...ENV, ...env } });
  // How git ended says more than a broken pipe does.
  child.stdin.on("error", () => {});
  return child;
}

export function gitError(args: string[], { stderr, stdout }: Omit<GitResult, "code">): Error {
  return new Error(`git ${args.find((arg) => /^[a-z][a-z-]+$/.test(arg))}: ${(stderr || stdout).trim()}`);
}

/** The fields of output that was asked for with `-z`. */
export const nulSeparated = (output: string): string[] => output.split("\0").filter(Boolean);
