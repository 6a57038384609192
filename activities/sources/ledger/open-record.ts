import { readObject, TooLarge, type TreeEntry } from "../../git/objects.ts";
import { LEDGER } from "./folders.ts";
import { Fault } from "./front-matter.ts";
import { type Place, placeOf } from "./places.ts";
import { type IssueRecord, MAX_RECORD_BYTES, parseRecord, recordText } from "./record.ts";

/** All that follows from one file of open/, whatever else the commit holds. */
export interface OpenRecord {
  id: string;
  file: TreeEntry;
  title: string;
  /** Absent when it is unreadable. */
  record?: IssueRecord;
  fault?: string;
  place?: Place;
}

const openPath = ({ name }: TreeEntry): string => `${LEDGER}/open/${name}`;

export async function loadRecord(
  root: string,
  id: string,
  file: TreeEntry,
): Promise<{ open: OpenRecord; text: string }> {
  let text = "";
  try {
    if (file.kind !== "file") throw new Fault(`it is a ${file.kind}, not a file`);
    const blob = await readObject(root, file.id, MAX_RECORD_BYTES);
    if (!blob) throw new Error(`git has no object ${file.id} for ${openPath(file)}`);
    text = recordText(blob.body);
    const record = parseRecord(text, id);
    return { open: { id, file, title: record.title, record, place: placeOf(record.foundAt) }, text };
  } catch (error) {
    const fault = error instanceof TooLarge ? new Fault("it is over the limit of 1 MiB for a record") : error;
    if (!(fault instanceof Fault)) throw error;
    return { open: { id, file, title: file.name, fault: fault.in(openPath(file)) }, text };
  }
}

export const footprintOf = ({ place, file }: OpenRecord, found: TreeEntry | undefined): string[] => [
  place && (found || place.pathLike) ? place.path : openPath(file),
];
