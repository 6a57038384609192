import path from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import { readJson, writeJson } from "../run/files.ts";
import { Launch } from "./launch.ts";

const Occupancy = z.object({ launch: z.string() });

/** The one place for a launch in a worktree. Its occupant is on disk before it starts, whatever a checkpoint says. */
export class LaunchSlot {
  /** Whatever changes the slot or its worktree runs inside this. */
  readonly exclusively = pLimit(1);
  readonly #file: string;
  #occupant: Launch | undefined;

  constructor(folder: string, slot: number) {
    this.#file = path.join(folder, "slots", `${slot}.launch.json`);
    const occupancy = readJson(this.#file, Occupancy);
    this.#occupant = occupancy && new Launch(occupancy.launch);
  }

  holds(launch: Launch): boolean {
    return this.#occupant?.folder === launch.folder;
  }

  async vacate(): Promise<void> {
    if (this.#occupant?.record()) await this.#occupant.end("stop");
  }

  /** Adopts the launch if it has been started; otherwise ends the occupant and has `start` start it. */
  admit(folder: string, start: (launch: Launch) => Promise<void>): Promise<Launch> {
    return this.exclusively(async () => {
      const launch = this.#occupant?.folder === folder ? this.#occupant : new Launch(folder);
      if (launch.record() || launch.endedBy()) return launch;
      await this.vacate();
      writeJson(this.#file, { launch: folder });
      this.#occupant = launch;
      await start(launch);
      return launch;
    });
  }
}
