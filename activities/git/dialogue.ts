import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import pLimit from "p-limit";
import { ENV, FLAGS, gitError, spawnGit } from "./git.ts";

/** Git reads its clock and its settings once, so a child is not kept for long. */
const LIFETIME = 5000;
const dialogues = new Map<string, Dialogue>();

/** Writes a request to a git command that reads stdin, and gives its answer. One child serves many requests. */
export async function tell(cwd: string, args: string[], request: string, isWhole: Asked["isWhole"]): Promise<string> {
  const dialogue = dialogueNamed([cwd, ...args].join("\0"), () => spawnGit(cwd, args));
  return (await dialogue.exchange(args, request, isWhole)).trim();
}

/**
 * Runs git as `git` does, but started by a shell that stays: forking the worker itself takes longer than a worktree's
 * git commands do. `fields` are its stdin, each ended by a NUL.
 */
export async function gitByShell(
  cwd: string,
  args: string[],
  env: Record<string, string>,
  fields: string[] = [],
): Promise<string> {
  const end = randomUUID();
  const words = (list: string[]): string => list.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
  const variables = Object.entries({ ...ENV, ...env }).map(([name, value]) => `${name}=${words([value])}`);
  const command = `${variables.join(" ")} git ${words(["-C", cwd, ...FLAGS, ...args])}`;
  const fed = fields.length > 0 ? `printf '%s\\0' ${words(fields)} | ${command}` : `${command} </dev/null`;
  const dialogue = dialogueNamed(cwd, () => spawn("/bin/sh", { cwd: "/" }));
  const output = await dialogue.exchange(args, `${fed} || exit; printf ${end}\n`, (answer) => answer.endsWith(end));
  return output.slice(0, -end.length).replace(/\n$/, "");
}

function dialogueNamed(name: string, start: () => ChildProcessWithoutNullStreams): Dialogue {
  const dialogue = dialogues.get(name) ?? new Dialogue(start);
  dialogues.set(name, dialogue);
  return dialogue;
}

/** Keeps this process alive only while it waits for the child. */
export function hold(child: ChildProcessWithoutNullStreams, how: "ref" | "unref"): void {
  for (const handle of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) handle[how]();
}

interface Asked {
  child: ChildProcessWithoutNullStreams;
  args: string[];
  stdout: string;
  stderr: string;
  isWhole(answer: string): boolean;
  resolve(answer: string): void;
  reject(error: Error): void;
}

class Dialogue {
  readonly #inTurn = pLimit(1);
  readonly #spawn: () => ChildProcessWithoutNullStreams;
  #child: ChildProcessWithoutNullStreams | undefined;
  #asked: Asked | undefined;

  constructor(spawn: () => ChildProcessWithoutNullStreams) {
    this.#spawn = spawn;
  }

  /** The child fails a request by exiting. */
  exchange(args: string[], request: string, isWhole: Asked["isWhole"]): Promise<string> {
    return this.#inTurn(() => {
      const child = this.#child ?? this.#start();
      hold(child, "ref");
      child.stdin.write(request);
      return new Promise<string>((resolve, reject) => {
        this.#asked = { child, args, isWhole, resolve, reject, stdout: "", stderr: "" };
      }).finally(() => hold(child, "unref"));
    });
  }

  #start(): ChildProcessWithoutNullStreams {
    const child = this.#spawn();
    this.#child = child;
    child.stdin.on("error", () => {});
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        const asked = this.#asked;
        if (asked?.child !== child) return;
        asked[name] += text;
        if (asked.isWhole(asked.stdout)) asked.resolve(asked.stdout);
      });
    }
    for (const event of ["error", "close"]) {
      child.on(event, () => {
        this.#retire(child);
        const asked = this.#asked;
        if (asked?.child === child) asked.reject(gitError(asked.args, { ...asked, stdout: "it was ended" }));
      });
    }
    setTimeout(() => this.#inTurn(() => this.#retire(child)), LIFETIME).unref();
    return child;
  }

  #retire(child: ChildProcessWithoutNullStreams): void {
    if (this.#child === child) this.#child = undefined;
    child.stdin.end();
  }
}
