import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { listTree, revParse, type TreeEntry } from "../../git/objects.ts";

export const LEDGER = ".abcd/work/issues";
export const STATUSES = ["open", "resolved", "wontfix"] as const;
type Status = (typeof STATUSES)[number];

/** The files of each id. More than one is a fault. */
type Folder = Map<string, TreeEntry[]>;
export type Folders = Record<Status, Folder>;

/** The latest listing of each folder, since most calls name the same commit. */
const latest = new Map<string, { tree: string | undefined; folder: Promise<Folder> }>();

/** Only `iss-` and digits, so it is safe in the name of a branch or a file. Undefined for a file that is no record. */
export const idOfFile = (name: string): string | undefined =>
  /^iss-\d{1,20}(?=-.+\.md$)/i.exec(name)?.[0].toLowerCase();

export async function foldersAt(root: string, commit: string): Promise<Folders> {
  const [found, open, resolved, wontfix] = await Promise.all([
    revParse(root, `${commit}^{tree}`),
    folderAt(root, commit, "open"),
    folderAt(root, commit, "resolved"),
    folderAt(root, commit, "wontfix"),
  ]);
  // Otherwise a commit that is not fetched yet would say that every issue is finished.
  if (!found) throw new Error(`${root} has no commit ${commit}`);
  return { open, resolved, wontfix };
}

export function workingTreeIds(root: string, status: Status): string[] {
  const folder = join(root, LEDGER, status);
  return existsSync(folder) ? readdirSync(folder).flatMap((name) => idOfFile(name) ?? []) : [];
}

async function folderAt(root: string, commit: string, status: Status): Promise<Folder> {
  const tree = await revParse(root, `${commit}:${LEDGER}/${status}`);
  if (!tree) return new Map();
  const key = join(root, status);
  const known = latest.get(key);
  if (known?.tree === tree) return known.folder;
  const folder = listTree(root, tree).then(byId);
  latest.set(key, { tree, folder });
  folder.catch(() => latest.delete(key));
  return folder;
}

function byId(entries: TreeEntry[]): Folder {
  const folder: Folder = new Map();
  for (const entry of entries) {
    const id = entry.kind === "folder" ? undefined : idOfFile(entry.name);
    if (id && !folder.get(id)?.push(entry)) folder.set(id, [entry]);
  }
  return folder;
}
