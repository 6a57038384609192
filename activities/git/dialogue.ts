import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import pLimit from "p-limit";
import { gitError, spawnGit } from "./git.ts";

/** Git reads its clock and its settings once, so a child is not kept for long. */
const LIFETIME = 5000;
const dialogues = new Map<string, Dialogue>();

/** Writes a request to a git command that reads stdin, and gives its answer. One child serves many requests. */
export function tell(
  cwd: string,
  args: string[],
  request: string,
  isWhole: (answer: string) => boolean,
): Promise<string> {
  const key = [cwd, ...args].join("\0");
  const dialogue = dialogues.get(key) ?? new Dialogue(cwd, args);
  dialogues.set(key, dialogue);
  return dialogue.inTurn(() => dialogue.exchange(request, isWhole));
}

/** Keeps this process alive only while it waits for the child. */
export function hold(child: ChildProcessWithoutNullStreams, how: "ref" | "unref"): void {
  for (const handle of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) handle[how]();
}

interface Asked {
  child: ChildProcessWithoutNullStreams;
  stdout: string;
  stderr: string;
  isWhole(answer: string): boolean;
  resolve(answer: string): void;
  reject(error: Error): void;
}

class Dialogue {
  readonly inTurn = pLimit(1);
  readonly #cwd: string;
  readonly #args: string[];
  #child: ChildProcessWithoutNullStreams | undefined;
  #asked: Asked | undefined;

  constructor(cwd: string, args: string[]) {
    this.#cwd = cwd;
    this.#args = args;
  }

  async exchange(request: string, isWhole: Asked["isWhole"]): Promise<string> {
    const child = this.#child ?? this.#start();
    hold(child, "ref");
    child.stdin.write(request);
    return new Promise<string>((resolve, reject) => {
      this.#asked = { child, isWhole, resolve, reject, stdout: "", stderr: "" };
    }).finally(() => hold(child, "unref"));
  }

  #start(): ChildProcessWithoutNullStreams {
    const child = spawnGit(this.#cwd, this.#args);
    this.#child = child;
    const asked = (): Asked | undefined => (this.#asked?.child === child ? this.#asked : undefined);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].on("data", (text) => {
        const question = asked();
        if (question) question[name] += text;
        if (question?.isWhole(question.stdout)) question.resolve(question.stdout.trim());
      });
    }
    for (const event of ["error", "close"]) {
      child.on(event, () => {
        this.#retire(child);
        asked()?.reject(gitError(this.#args, { stdout: "it was ended", stderr: asked()?.stderr ?? "" }));
      });
    }
    setTimeout(() => this.inTurn(() => this.#retire(child)), LIFETIME).unref();
    return child;
  }

  #retire(child: ChildProcessWithoutNullStreams): void {
    if (this.#child === child) this.#child = undefined;
    child.stdin.end();
  }
}
