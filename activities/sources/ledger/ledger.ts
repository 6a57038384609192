import { readdir, rm, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { realFolder } from "../../real-folder.ts";
import { Refusal } from "../../refusal.ts";
import type { Issue, Resolution, Source } from "../source.ts";
import { foldersAt, idOfFile, LEDGER } from "./folders.ts";
import { footprintOf, loadRecord } from "./open-record.ts";
import { lookUp } from "./places.ts";
import { inTwoPlaces, survey } from "./survey.ts";
import { resolvedRecord } from "./write.ts";

export { loosenings, readRule } from "./rule.ts";
export { unpublishedRecords } from "./unpublished.ts";

const OPEN = `${LEDGER}/open`;
const RESOLVED = `${LEDGER}/resolved`;

/** The issue records that the repository at `root` holds. Cheap to make: the caches are shared. */
export function ledgerSource(root: string): Source {
  return {
    survey: (commit) => survey(root, commit),
    read: (id, commit) => read(root, id, commit),
    resolve: (id, commit, worktree, resolution) => resolve(root, id, commit, worktree, resolution),
    owns: (id, path) => [OPEN, RESOLVED].includes(posix.dirname(path)) && idOfFile(posix.basename(path)) === id,
  };
}

async function read(root: string, id: string, commit: string): Promise<Issue | undefined> {
  const folders = await foldersAt(root, commit);
  const [file] = folders.open.get(id) ?? [];
  if (!file || folders.resolved.has(id) || folders.wontfix.has(id)) return undefined;
  const { open, text } = await loadRecord(root, id, file);
  const found = open.place && (await lookUp(root, commit, [open.place]))(open.place);
  return { id, title: open.title, text, revision: file.id, footprint: footprintOf(open, found) };
}

async function resolve(
  root: string,
  id: string,
  commit: string,
  worktree: string,
  resolution: Resolution,
): Promise<void> {
  const folders = await foldersAt(root, commit);
  const [file] = folders.open.get(id) ?? [];
  if (!file) throw new Refusal(`${id} is not open at ${commit}, so it cannot be resolved.`);
  const { open, text } = await loadRecord(root, id, file);
  const fault = inTwoPlaces(id, folders) ?? open.fault;
  if (fault) throw new Refusal(`${id} cannot be resolved until its record is mended.`, fault);
  for (const folder of [OPEN, RESOLVED]) {
    const path = realFolder(worktree, folder, { replace: true });
    const stale = (await readdir(path)).filter((name) => idOfFile(name) === id);
    await Promise.all(stale.map((name) => rm(join(path, name), { recursive: true, force: true })));
  }
  await writeFile(join(worktree, RESOLVED, file.name), resolvedRecord(text, resolution), { flag: "wx" });
}
