import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import type { RunFile } from "../run/run-file.ts";
import { Worktree } from "./worktree.ts";

/** A checkout's worktrees by slot. Slot 0 never gets one: it is where probes run. */
export class Worktrees {
  readonly #run: RunFile;
  readonly #tip: () => Promise<string>;
  readonly #bySlot = new Map<number, Worktree>();

  constructor(run: RunFile, tip: () => Promise<string>) {
    this.#tip = tip;
    this.#run = run;
  }

  at(slot: number): Worktree {
    const worktree = this.#bySlot.get(slot) ?? new Worktree(this.#run, slot, this.#tip);
    this.#bySlot.set(slot, worktree);
    return worktree;
  }

  /** Each that has left any trace, half-made ones included. */
  all(): Worktree[] {
    const { folder, gitDir, copy } = this.#run;
    const own = new RegExp(`^(?:abcd-${copy.slice(0, 6)}-(\\d+)$|(\\d+)\\.(?:launch\\.)?json$)`);
    const places = [path.join(folder, "slots"), path.join(folder, "worktrees"), path.join(gitDir, "worktrees")];
    for (const name of places.filter(existsSync).flatMap((place) => readdirSync(place))) {
      const [, inName, inRecord] = name.match(own) ?? [];
      if (inName ?? inRecord) this.at(Number(inName ?? inRecord));
    }
    return [...this.#bySlot.values()];
  }

  /** Ends every launch and commits what each lane holds. One that cannot be saved does not keep the others from it. */
  async saveAll(): Promise<void> {
    await Promise.allSettled(
      this.all().map(async (worktree) => {
        await worktree.slot.vacate();
        await worktree.slot.exclusively(() => worktree.save());
      }),
    );
  }
}
