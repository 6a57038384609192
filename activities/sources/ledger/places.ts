import { listTree, revParse, type TreeEntry } from "../../git/objects.ts";

/** What `found_at` would name if it is a path. */
export interface Place {
  path: string;
  folder: string;
  name: string;
  /** Whether it reads as a path even where the repository has no such file. */
  pathLike: boolean;
}

type Listing = Map<string, TreeEntry>;

const MAX_PATH = 1000;
const MAX_CACHED_ENTRIES = 200_000;
const listings = new Map<string, Listing>();
let cachedEntries = 0;

export function placeOf(foundAt: string): Place | undefined {
  const path = (foundAt.split(":", 1)[0] ?? "").replace(/^\.\/|\/$/g, "");
  if (path.length > MAX_PATH || /\p{Cc}|^~|(^|\/)\.{0,2}(\/|$)/u.test(path)) return undefined;
  const slash = path.lastIndexOf("/");
  const pathLike = !/\s/.test(path) && /\/|\.[a-z]\w*$/i.test(path);
  return { path, folder: path.slice(0, Math.max(slash, 0)), name: path.slice(slash + 1), pathLike };
}

/** Says what each of `places` is at `commit`. Reads only those folders, and only the ones that changed. */
export async function lookUp(
  root: string,
  commit: string,
  places: Place[],
): Promise<(place: Place) => TreeEntry | undefined> {
  const asked = new Map<string, Promise<Listing | undefined>>();
  const find = async (folder: string): Promise<Listing | undefined> => {
    if (!folder) return listing(root, await revParse(root, `${commit}^{tree}`));
    const slash = folder.lastIndexOf("/");
    const entry = (await once(folder.slice(0, Math.max(slash, 0))))?.get(folder.slice(slash + 1));
    return entry?.kind === "folder" ? listing(root, entry.id) : undefined;
  };
  const once = (folder: string): Promise<Listing | undefined> => {
    const answer = asked.get(folder) ?? find(folder);
    asked.set(folder, answer);
    return answer;
  };
  const folders = [...new Set(places.map(({ folder }) => folder))];
  const found = new Map(await Promise.all(folders.map(async (folder) => [folder, await once(folder)] as const)));
  return ({ folder, name }) => found.get(folder)?.get(name);
}

async function listing(root: string, tree: string | undefined): Promise<Listing | undefined> {
  if (!tree) return undefined;
  const known = listings.get(tree);
  if (known) return known;
  const entries = new Map((await listTree(root, tree)).map((entry) => [entry.name, entry]));
  if (cachedEntries > MAX_CACHED_ENTRIES) {
    listings.clear();
    cachedEntries = 0;
  }
  cachedEntries += entries.size;
  listings.set(tree, entries);
  return entries;
}
