import { CancellationScope } from "@temporalio/workflow";
import type { EvidenceEntry } from "../contract.ts";
import { attempt, type Run } from "../run.ts";

const KINDS = ["limit", "suspect"] as const;

/** A run's first limit, and its first failure that may be one, each begin a file. It is open until work moves again. */
export class Evidence {
  /** Resolves once all that has been recorded is written. No decision waits for that, and no ending cuts it short. */
  written: Promise<void> = Promise.resolve();
  readonly #run: Run;

  constructor(run: Run) {
    this.#run = run;
  }

  record(what: Omit<EvidenceEntry, "at">, begin?: (typeof KINDS)[number]): void {
    const run = this.#run;
    const { evidence } = run.state;
    const entry = { ...what, at: Date.now() };
    for (const kind of KINDS) {
      const isFirst = kind === begin && !evidence[kind];
      if (isFirst) evidence[kind] = { at: entry.at, open: true };
      const file = evidence[kind];
      if (!file?.open) continue;
      file.open = entry.event !== "resumed";
      const write = async (): Promise<void> => {
        const path = await attempt(run.act(`Write ${kind} evidence`).recordEvidence({ kind, begunAt: file.at, entry }));
        if (path && isFirst) run.tell({ event: "evidence", file: path });
      };
      this.written = this.written.then(() => CancellationScope.nonCancellable(write));
    }
  }
}
