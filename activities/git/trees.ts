// Trees are compared and joined here, through the long-lived children, because a git process for each would cost more
// than all else that a lane does. Names stay in latin1, which keeps their bytes.
import { readObject } from "./objects.ts";
import { writeObject } from "./write-object.ts";

/** By name: "<mode> <name>\0<id>", as git stores it. */
type Entries = Map<string, string>;

const FOLDER = "40000 ";

/** The files that differ between two commits or trees. */
export async function changedPaths(root: string, from: string | undefined, to: string | undefined): Promise<string[]> {
  if (from === to) return [];
  const [before, after] = await Promise.all([entriesOf(root, from), entriesOf(root, to)]);
  const changed = differing(before, after).map(async (name) => {
    const sides = [before.get(name), after.get(name)] as const;
    const shown = Buffer.from(name, "latin1").toString();
    const inside = await changedPaths(root, folderOf(sides[0]), folderOf(sides[1]));
    return [...(sides.some(isFile) ? [shown] : []), ...inside.map((path) => `${shown}/${path}`)];
  });
  return (await Promise.all(changed)).flat();
}

/** The merge of two trees that changed different files. Undefined where it takes a real merge. */
export async function joinTrees(root: string, ...trees: (string | undefined)[]): Promise<string | undefined> {
  const entries = await join(root, trees);
  return entries && writeTree(root, entries);
}

async function join(root: string, trees: (string | undefined)[]): Promise<Entries | undefined> {
  const [base, ours, theirs] = await Promise.all(trees.map((tree) => entriesOf(root, tree)));
  if (!base || !ours || !theirs) return undefined;
  for (const name of differing(base, theirs)) {
    const sides = [base.get(name), ours.get(name), theirs.get(name)];
    let entry = sides[2];
    if (sides[0] !== sides[1]) {
      const inside = sides.some(isFile) ? undefined : await join(root, sides.map(folderOf));
      if (!inside) return undefined;
      const id = inside.size > 0 && Buffer.from(await writeTree(root, inside), "hex").toString("latin1");
      entry = id ? `${FOLDER}${name}\0${id}` : undefined;
    }
    if (entry) ours.set(name, entry);
    else ours.delete(name);
  }
  return ours;
}

async function entriesOf(root: string, revision: string | undefined): Promise<Entries> {
  const entries: Entries = new Map();
  if (!revision) return entries;
  const tree = await readObject(root, `${revision}^{tree}`);
  if (!tree) throw new Error(`the tree of ${revision} is not in the repository`);
  const bytes = tree.body.toString("latin1");
  for (let at = 0; at < bytes.length; ) {
    const nameEnd = bytes.indexOf("\0", at);
    const end = nameEnd + 1 + tree.id.length / 2;
    entries.set(bytes.slice(bytes.indexOf(" ", at) + 1, nameEnd), bytes.slice(at, end));
    at = end;
  }
  return entries;
}

function writeTree(root: string, entries: Entries): Promise<string> {
  // Git sorts a folder as if its name ended in a slash.
  const keyed = [...entries].map(([name, entry]) => ({ key: isFile(entry) ? name : `${name}/`, entry }));
  const sorted = keyed.sort((one, other) => (one.key < other.key ? -1 : 1)).map(({ entry }) => entry);
  return writeObject(root, "tree", Buffer.from(sorted.join(""), "latin1"));
}

function differing(one: Entries, other: Entries): string[] {
  const names = [...one.keys()].filter((name) => one.get(name) !== other.get(name));
  return names.concat([...other.keys()].filter((name) => !one.has(name)));
}

const isFile = (entry: string | undefined): boolean => entry !== undefined && !/^0?40000 /.test(entry);

const folderOf = (entry: string | undefined): string | undefined =>
  entry && !isFile(entry) ? Buffer.from(entry.slice(entry.indexOf("\0") + 1), "latin1").toString("hex") : undefined;
