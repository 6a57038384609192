import { git } from "./git.ts";

/** The commit of each ref under a prefix, by the rest of its name. */
export async function refsUnder(root: string, prefix: string): Promise<Map<string, string>> {
  const listing = await git(root, ["for-each-ref", "--format=%(objectname) %(refname)", prefix]);
  const refs = listing.split("\n").filter(Boolean);
  return new Map(refs.map((line) => line.split(" ")).map(([id = "", ref = ""]) => [ref.slice(prefix.length), id]));
}
