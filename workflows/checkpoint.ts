import { condition, isCancellation, proxyLocalActivities, setCurrentDetails, sleep } from "@temporalio/workflow";
import type { Activities, Entry, Happening, State } from "./contract.ts";
import { detailsOf } from "./details.ts";

/** A local activity ends before its workflow task does, and keeps its input out of the history. */
export function locally(summary: string): Activities {
  return proxyLocalActivities<Activities>({ summary, startToCloseTimeout: "1 minute" });
}

/** Keeps the state and the journal on disk, ahead of whatever the same step asks of Temporal. */
export class Checkpoint {
  readonly #state: State;
  #entries: Entry[] = [];
  #changed = true;

  constructor(state: State) {
    this.#state = state;
  }

  touch(): void {
    this.#changed = true;
  }

  add(happening: Happening): Entry {
    const entry = { seq: ++this.#state.events, at: Date.now(), ...happening };
    this.#entries.push(entry);
    this.touch();
    return entry;
  }

  async keep(): Promise<never> {
    while (true) {
      await condition(() => this.#changed);
      await this.save();
    }
  }

  async save(): Promise<void> {
    while (!(await this.#write())) await sleep("2s", { summary: "Wait for room on the disk" });
  }

  async #write(): Promise<boolean> {
    const entries = this.#entries.splice(0);
    this.#changed = false;
    setCurrentDetails(detailsOf(this.#state));
    try {
      await locally("Save the checkpoint").checkpoint({ state: this.#state, entries });
      return true;
    } catch (error) {
      this.#entries.unshift(...entries);
      if (isCancellation(error)) throw error;
      return false;
    }
  }
}
