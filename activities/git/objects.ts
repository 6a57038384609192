import { ask } from "./cat-file.ts";

export interface GitObject {
  id: string;
  type: string;
  body: Buffer;
}

export interface TreeEntry {
  name: string;
  id: string;
  kind: "file" | "folder" | "link" | "submodule";
}

export class TooLarge extends Error {}

const MAX_BYTES = 64 * 2 ** 20;
const KINDS: Record<string, TreeEntry["kind"]> = { "40": "folder", "04": "folder", "12": "link", "16": "submodule" };

/** The id that a revision names, such as a ref, `<commit>^{tree}` or `<commit>:<path>`. Starts no process. */
export async function revParse(cwd: string, revision: string): Promise<string | undefined> {
  return (await ask(cwd, "info", revision, 0))?.id;
}

/** Throws `TooLarge` for an object of more than `limit` bytes, which is never held in memory. */
export async function readObject(cwd: string, revision: string, limit = MAX_BYTES): Promise<GitObject | undefined> {
  const answer = await ask(cwd, "contents", revision, limit);
  if (!answer) return undefined;
  if (!answer.body) throw new TooLarge(`${revision} is over the limit of ${limit / 2 ** 20} MiB`);
  return { id: answer.id, type: answer.type, body: answer.body };
}

export async function readFileAt(
  cwd: string,
  commit: string,
  path: string,
  limit?: number,
): Promise<string | undefined> {
  const object = await readObject(cwd, `${commit}:${path}`, limit);
  return object?.type === "blob" ? object.body.toString() : undefined;
}

/** The entries of a tree, such as `<commit>:<folder>`; none where there is no such tree. */
export async function listTree(cwd: string, revision: string): Promise<TreeEntry[]> {
  const tree = await readObject(cwd, revision, 4 * MAX_BYTES);
  if (tree?.type !== "tree") return [];
  const { body } = tree;
  const idBytes = tree.id.length / 2;
  const bytes = body.toString("latin1");
  const entries: TreeEntry[] = [];
  for (let at = 0; at < body.length; ) {
    const nameAt = bytes.indexOf(" ", at) + 1;
    const idAt = bytes.indexOf("\0", nameAt) + 1;
    entries.push({
      name: body.toString("utf8", nameAt, idAt - 1),
      id: body.toString("hex", idAt, idAt + idBytes),
      kind: KINDS[bytes.slice(at, at + 2)] ?? "file",
    });
    at = idAt + idBytes;
  }
  return entries;
}
