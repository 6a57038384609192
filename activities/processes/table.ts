import * as linux from "./linux.ts";
import * as macos from "./macos.ts";

/** A process that has not ended. `started` is only ever compared for equality. */
export type ProcessEntry = { pid: number; parent: number; group: number; session?: number; started: string };

type ProcessTable = {
  bootId(): string;
  find(pid: number): ProcessEntry | undefined;
  list(): ProcessEntry[];
  /** Those of `entries` whose environment holds `marker`, a "NAME=value". */
  carrying(marker: string, entries: ProcessEntry[]): ProcessEntry[];
};

export const processTable: ProcessTable = process.platform === "linux" ? linux : macos;
