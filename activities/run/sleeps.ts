import * as z from "zod";
import { readJson, writeJson } from "./files.ts";
import { type RunRef, runPath } from "./folders.ts";

/** A tick that comes this late means that the machine was asleep or frozen. */
const GAP = 2500;
const SAVE_EVERY = 10_000;
const KEPT = 200;

const Sleep = z.object({ from: z.number(), to: z.number() });
export type Sleep = z.infer<typeof Sleep>;
const Saved = z.object({ awakeAt: z.number(), sleeps: z.array(Sleep) });

const fileOf = (run: RunRef): string => runPath(run, "sleeps.json");

export const readSleeps = (run: RunRef): Sleep[] => readJson(fileOf(run), Saved)?.sleeps ?? [];

export const asleepSince = (sleeps: Sleep[], start: number): number =>
  sleeps.reduce((sum, { from, to }) => sum + Math.max(0, to - Math.max(from, start)), 0);

/** The spans in which the run could do nothing, found as gaps in a one-second tick. */
export class Sleeps {
  readonly #file: string;
  #sleeps: Sleep[];
  #awakeAt: number;
  #savedAt = 0;

  constructor(run: RunRef) {
    this.#file = fileOf(run);
    const saved = readJson(this.#file, Saved);
    this.#sleeps = saved?.sleeps ?? [];
    // The last worker may have ticked this long after it saved.
    this.#awakeAt = saved ? Math.min(saved.awakeAt + SAVE_EVERY, Date.now()) : Date.now();
  }

  tick(): Sleep[] {
    const now = Date.now();
    const slept = now - this.#awakeAt > GAP;
    if (slept) this.#sleeps = [...this.#sleeps, { from: this.#awakeAt, to: now }].slice(-KEPT);
    this.#awakeAt = now;
    if (slept || now - this.#savedAt >= SAVE_EVERY) this.#save();
    return this.#sleeps;
  }

  awakeSince(start: number): number {
    return Date.now() - start - asleepSince(this.tick(), start);
  }

  #save(): void {
    this.#savedAt = this.#awakeAt;
    try {
      writeJson(this.#file, { awakeAt: this.#awakeAt, sleeps: this.#sleeps });
    } catch {
      // A full disk must not stop the clock.
    }
  }
}
