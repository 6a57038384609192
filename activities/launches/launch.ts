import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Environment } from "../agents/agent.ts";
import { identify, isAlive, ProcessIdentity } from "../processes/identity.ts";
import { endProcesses } from "../processes/sweep.ts";
import { readJson, writeJson } from "../run/files.ts";
import { makePrivateFolder } from "../run/home.ts";
import { LaunchRole } from "../run/journal.ts";

/** Carried by every descendant of a launch, which is how one that left its group is found. */
const LAUNCH_MARKER = "ABCD_LAUNCH";
const GRACE = 2000;
const POLL = 250;

/** It runs nothing until it is told that its pid is on disk, so no launch is ever unrecorded. */
const WRAPPER = 'read -r go || exit; "$@" <"$0/stdin" >>"$0/stdout" 2>>"$0/$go"; echo $? >"$0/exit"';

const Record = z.object({
  role: LaunchRole,
  process: ProcessIdentity,
  startedAt: z.number(),
  /** The conversation that it was asked to continue. */
  conversation: z.string().optional(),
});

/** `runner`: it had nothing left to do, or took a route that it may not. */
const EndedBy = z.enum(["deadline", "runner", "stop"]);
type EndedBy = z.infer<typeof EndedBy>;

export interface Command {
  argv: string[];
  cwd: string;
  env: Environment;
  stdin: string;
}

/** One detached process. All that is known of it is in its folder, so any later worker can take it over. */
export class Launch {
  readonly folder: string;
  #exited: Promise<unknown> | undefined;
  #swept = false;

  constructor(folder: string) {
    this.folder = folder;
  }

  get key(): string {
    return path.basename(this.folder);
  }

  file(name: "stdin" | "stdout" | "stderr" | "exit" | "ended-by" | "launch.json"): string {
    return path.join(this.folder, name);
  }

  record(): z.infer<typeof Record> | undefined {
    return readJson(this.file("launch.json"), Record);
  }

  async start(role: LaunchRole, { argv, cwd, env, stdin }: Command, conversation?: string): Promise<void> {
    makePrivateFolder(this.folder);
    writeFileSync(this.file("stdin"), stdin, { mode: 0o600 });
    if (this.endedBy()) return;
    const child = spawn("/bin/sh", ["-c", WRAPPER, this.folder, ...argv], {
      cwd,
      env: { ...env, [LAUNCH_MARKER]: this.key },
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    child.unref();
    child.stdin.on("error", () => {});
    this.#exited = once(child, "exit");
    try {
      const process = identify(child.pid);
      if (!process) return;
      writeJson(this.file("launch.json"), { role, process, startedAt: Date.now(), conversation });
      // A command's two streams are read together; an agent's stdout is events alone.
      child.stdin.write(role === "setup" || role === "check" ? "stdout\n" : "stderr\n");
    } finally {
      child.stdin.end();
    }
  }

  /** Waits for its end, calling `look` meanwhile, then ends whatever it left running. `abort` only stops the waiting. */
  async follow(abort: AbortSignal, look: () => Promise<"leave" | undefined> = async () => undefined): Promise<boolean> {
    const process = this.record()?.process;
    let exited = false;
    let wake = (): void => {};
    void this.#exited?.then(() => {
      exited = true;
      wake();
    });
    while (process && !exited && isAlive(process)) {
      abort.throwIfAborted();
      if ((await look()) === "leave") return false;
      if (exited) break;
      await new Promise<void>((resolve) => {
        wake = resolve;
        void sleep(POLL).then(resolve);
      });
    }
    await this.#sweep(process);
    return true;
  }

  /** Ends it and its descendants. One that has not started yet never will. */
  async end(by: EndedBy): Promise<void> {
    if (this.#swept) return;
    const process = this.record()?.process;
    try {
      makePrivateFolder(this.folder);
      if (!process || isAlive(process)) writeFileSync(this.file("ended-by"), by, { flag: "wx" });
    } catch {
      // The first reason stands, and a full disk must not keep a launch alive.
    }
    await this.#sweep(process);
  }

  endedBy(): EndedBy | null {
    return EndedBy.nullable().catch(null).parse(this.#read("ended-by"));
  }

  /** Null where it left none: it was ended, or the machine went down. */
  exitCode(): number | null {
    const code = this.#read("exit");
    return code ? Number(code) : null;
  }

  /** Whether it was cut off by a reboot or an ending, rather than coming to something. */
  wasInterrupted(): boolean {
    const by = this.endedBy();
    return by === "stop" || (by === null && this.exitCode() === null);
  }

  /** When it last wrote anything. */
  heardAt(): number | undefined {
    return statSync(this.file("stdout"), { throwIfNoEntry: false })?.mtimeMs;
  }

  #read(name: "exit" | "ended-by"): string | null {
    return existsSync(this.file(name)) ? readFileSync(this.file(name), "utf8").trim() : null;
  }

  async #sweep(leader: ProcessIdentity | undefined): Promise<void> {
    if (this.#swept || !leader) return;
    await endProcesses({ leader, marker: `${LAUNCH_MARKER}=${this.key}`, grace: GRACE });
    this.#swept = true;
  }
}
