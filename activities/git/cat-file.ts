import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { statSync } from "node:fs";
import { hold } from "./dialogue.ts";
import { spawnGit } from "./git.ts";

interface Answer {
  id: string;
  type: string;
  /** Absent when it was not asked for, or is over the limit. */
  body?: Buffer;
}

interface Question {
  command: "info" | "contents";
  revision: string;
  limit: number;
  askedAgain?: boolean;
  resolve(answer: Answer | undefined): void;
  reject(error: Error): void;
}

const IDLE_MS = 60_000;
const readers = new Map<string, Reader>();

/** Asks the one `git cat-file` that serves this folder. Questions are pipelined, and answered in order. */
export function ask(
  cwd: string,
  command: Question["command"],
  revision: string,
  limit: number,
): Promise<Answer | undefined> {
  if (!/^[^\n\0]+$/.test(revision)) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => readerOf(cwd).send({ command, revision, limit, resolve, reject }));
}

function readerOf(cwd: string): Reader {
  readers.get(cwd)?.retireIfMoved();
  const reader = readers.get(cwd) ?? new Reader(cwd);
  readers.set(cwd, reader);
  return reader;
}

const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;

class Reader {
  readonly #cwd: string;
  readonly #inode: number | undefined;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #idle = setTimeout(() => this.#questions.length === 0 && this.#retire(), IDLE_MS).unref();
  #questions: Question[] = [];
  #answered = 0;
  #unsent = "";
  #header = "";
  #stderr = "";
  /** The object that is arriving. `left` counts the newline after it. */
  #arriving: { answer: Answer; size: number; left: number } | undefined;

  constructor(cwd: string) {
    this.#cwd = cwd;
    this.#inode = inodeOf(cwd);
    this.#child = spawnGit(cwd, ["cat-file", "--batch-command", "--buffer"]);
    this.#child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#child.stderr.on("data", (chunk: Buffer) => this.#complain(`${chunk}`));
    this.#child.on("error", (error) => this.#complain(`cannot start in ${cwd}: ${error.message}`));
    this.#child.on("close", () => this.#closed());
  }

  send(question: Question): void {
    if (this.#questions.push(question) === 1) hold(this.#child, "ref");
    if (!this.#unsent) process.nextTick(() => this.#flush());
    this.#unsent += `${question.command} ${question.revision}\n`;
  }

  /** A worktree can be removed and made again under the same name. */
  retireIfMoved(): void {
    if (this.#questions.length === 0 && inodeOf(this.#cwd) !== this.#inode) this.#retire();
  }

  #flush(): void {
    this.#child.stdin.write(`${this.#unsent}flush\n`);
    this.#unsent = "";
  }

  #receive(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; ) at = this.#receiveBody(chunk, at) ?? this.#receiveHeader(chunk, at);
  }

  #receiveHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf("\n", at);
    this.#header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const [, id, type, digits] = /^([0-9a-f]+) ([a-z]+) (\d+)$/.exec(this.#header) ?? [];
    const question = this.#questions[this.#answered];
    const size = Number(digits);
    this.#header = "";
    if (!id || !type) this.#answer(undefined);
    else if (question?.command !== "contents") this.#answer({ id, type });
    else {
      const body = size > question.limit ? undefined : Buffer.allocUnsafe(size);
      this.#arriving = { answer: { id, type, body }, size, left: size + 1 };
    }
    return end + 1;
  }

  #receiveBody(chunk: Buffer, at: number): number | undefined {
    if (!this.#arriving) return undefined;
    const { answer, size, left } = this.#arriving;
    const end = Math.min(chunk.length, at + left);
    if (answer.body) chunk.copy(answer.body, size + 1 - left, at, end);
    this.#arriving.left -= end - at;
    if (this.#arriving.left === 0) this.#answer(answer);
    return end;
  }

  #answer(answer: Answer | undefined): void {
    this.#arriving = undefined;
    this.#questions[this.#answered++]?.resolve(answer);
    if (this.#answered < this.#questions.length) return;
    this.#questions = [];
    this.#answered = 0;
    hold(this.#child, "unref");
    this.#idle.refresh();
  }

  #complain(text: string): void {
    this.#stderr = (this.#stderr + text).slice(-2000);
  }

  #retire(): void {
    if (readers.get(this.#cwd) === this) readers.delete(this.#cwd);
    clearTimeout(this.#idle);
    this.#child.stdin.end();
  }

  /** What was unanswered goes to a new child once. A second death is that question's fault, or the repository's. */
  #closed(): void {
    this.#retire();
    for (const question of this.#questions.slice(this.#answered)) {
      if (question.askedAgain) question.reject(new Error(`git cat-file: ${this.#stderr.trim() || "it was ended"}`));
      else readerOf(this.#cwd).send({ ...question, askedAgain: true });
    }
  }
}
