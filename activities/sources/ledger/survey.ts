import type { TreeEntry } from "../../git/objects.ts";
import { Refusal } from "../../refusal.ts";
import type { Disposition } from "../source.ts";
import { type Folders, foldersAt, LEDGER, STATUSES } from "./folders.ts";
import { footprintOf, loadRecord, type OpenRecord } from "./open-record.ts";
import { lookUp } from "./places.ts";
import { releasesFor } from "./releases.ts";
import { readRule } from "./rule.ts";
import { rank, triage, type Verdict } from "./triage.ts";

const MAX_OPEN = 100_000;
const NOT_ELIGIBLE = 1000;

/** For each checkout, the records of its last survey, so that the next reads only what changed. */
const surveyed = new Map<string, Map<string, OpenRecord>>();

export async function survey(root: string, commit: string): Promise<Disposition[]> {
  const [folders, rule] = await Promise.all([foldersAt(root, commit), readRule(root, commit)]);
  const records = await openRecords(root, folders);
  const [find, releases] = await Promise.all([
    lookUp(
      root,
      commit,
      records.map(({ place }) => place).filter((place) => place !== undefined),
    ),
    releasesFor(
      root,
      records.map(({ record }) => record).filter((record) => record !== undefined),
    ),
  ]);
  const circumstances = { rule, open: folders.open, releases };
  const ranked = records.map((open) => {
    const { id, title, file, record, place } = open;
    const found = place && find(place);
    const fault = inTwoPlaces(id, folders) ?? open.fault;
    const { outcome, rule, reason, blockedBy } =
      record && !fault ? triage(record, circumstances) : unreadable(`${fault}`);
    return {
      rank: record && outcome === "eligible" ? rank(record, found?.kind === "file") : NOT_ELIGIBLE,
      disposition: {
        id,
        title,
        outcome,
        rule,
        reason,
        blockedBy,
        revision: file.id,
        footprint: footprintOf(open, found),
      },
    };
  });
  ranked.sort((a, b) => a.rank - b.rank || oldestFirst(a.disposition.id, b.disposition.id));
  return ranked.map(({ disposition }) => disposition);
}

/** Names the files, where an open id has more than one. */
export function inTwoPlaces(id: string, folders: Folders): string | undefined {
  if (folders.open.get(id)?.length === 1 && !folders.resolved.has(id) && !folders.wontfix.has(id)) return undefined;
  const paths = STATUSES.flatMap((status) =>
    (folders[status].get(id) ?? []).map(({ name }) => `${LEDGER}/${status}/${name}`),
  );
  return `${id} is in more than one place: ${paths.join(", ")}. Keep one.`;
}

async function openRecords(root: string, { open }: Folders): Promise<OpenRecord[]> {
  if (open.size > MAX_OPEN) {
    throw new Refusal(
      `The ledger has ${open.size} open issues, over the limit of 100,000.`,
      `Move some out of ${LEDGER}/open.`,
    );
  }
  const known = surveyed.get(root) ?? new Map<string, OpenRecord>();
  surveyed.set(root, known);
  const records: OpenRecord[] = [];
  const load = async (id: string, file: TreeEntry): Promise<void> => {
    const loaded = (await loadRecord(root, id, file)).open;
    known.set(id, loaded);
    records.push(loaded);
  };
  const loading: Promise<void>[] = [];
  open.forEach((files, id) => {
    const file = files[0];
    const before = known.get(id);
    if (before && before.file.id === file?.id && before.file.name === file.name && before.file.kind === file.kind)
      records.push(before);
    else if (file) loading.push(load(id, file));
  });
  await Promise.all(loading);
  if (known.size > 2 * open.size) surveyed.set(root, new Map(records.map((record) => [record.id, record])));
  return records;
}

const unreadable = (reason: string): Verdict => ({ outcome: "unreadable", rule: "unreadable", reason, blockedBy: [] });

/** The numbers are too long for a double, so they are compared as text, without leading zeros. */
function oldestFirst(a: string, b: string): number {
  if (a[4] === "0" || b[4] === "0") return Number(BigInt(a.slice(4)) - BigInt(b.slice(4)));
  return a.length - b.length || (a < b ? -1 : 1);
}
