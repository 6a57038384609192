import { execa } from "execa";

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
export const GIT_ENV = { GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
export const GIT_FLAGS = [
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
export async function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { exitCode, stdout, stderr, shortMessage } = await execa("git", [...GIT_FLAGS, ...args], {
    cwd,
    env: { ...GIT_ENV, ...options.env },
    timeout: options.timeout,
    ...(options.input === undefined ? { stdin: "ignore" } : { input: options.input }),
    maxBuffer: 2 ** 29,
    reject: false,
  });
  return { code: exitCode, stdout: stdout ?? "", stderr: stderr || (exitCode === undefined ? `${shortMessage}` : "") };
}

export function gitError(args: string[], { stderr, stdout }: GitResult): Error {
  return new Error(`git ${args.find((arg) => /^[a-z-]+$/.test(arg))}: ${(stderr || stdout).trim()}`);
}

/** The fields of output that was asked for with `-z`. */
export const nulSeparated = (output: string): string[] => output.split("\0").filter(Boolean);
