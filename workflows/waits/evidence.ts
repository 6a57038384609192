import type { EvidenceEntry } from "../contract.ts";
import { attempt, type Run } from "../run.ts";

const KINDS = ["limit", "suspect"] as const;

/**
 * Writes an entry to each evidence file that is open. A run's first limit, and its first failure that may be one,
 * each `begin` a file, which stays open until work moves again.
 */
export async function recordEvidence(
  run: Run,
  what: Omit<EvidenceEntry, "at">,
  begin?: (typeof KINDS)[number],
): Promise<void> {
  const { evidence } = run.state;
  const entry = { ...what, at: Date.now() };
  const isFirst = begin && !evidence[begin];
  if (isFirst) evidence[begin] = { at: entry.at, open: true };
  await Promise.all(
    KINDS.map(async (kind) => {
      const file = evidence[kind];
      if (!file?.open) return;
      file.open = entry.event !== "resumed";
      const path = await attempt(run.act(`Write ${kind} evidence`).recordEvidence({ kind, begunAt: file.at, entry }));
      if (path && isFirst && kind === begin) run.tell({ event: "evidence", file: path });
    }),
  );
}
