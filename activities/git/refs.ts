import { gitByShell, tell } from "./dialogue.ts";

/** The commit of each ref under a prefix, by the rest of its name. */
export async function refsUnder(root: string, prefix: string): Promise<Map<string, string>> {
  const listing = await gitByShell(root, ["for-each-ref", "--format=%(objectname) %(refname)", prefix], {});
  const refs = listing.split("\n").filter(Boolean);
  return new Map(refs.map((line) => line.split(" ")).map(([id = "", ref = ""]) => [ref.slice(prefix.length), id]));
}

export interface RefUpdate {
  ref: string;
  /** Undefined deletes it. */
  to: string | undefined;
  /** What it must hold for the update to happen; null for nothing. */
  from?: string | null;
}

/** All or none. */
export async function updateRefs(root: string, ...updates: RefUpdate[]): Promise<void> {
  const lines = updates.map(({ ref, to, from }) =>
    [...(!to ? ["delete", ref] : [from === null ? "create" : "update", ref, to]), ...(from ? [from] : [])].join(" "),
  );
  const request = ["start", ...lines.flatMap((line) => ["option no-deref", line]), "commit", ""].join("\n");
  await tell(root, ["update-ref", "--stdin"], request, (answer) => answer.endsWith("commit: ok\n"));
}
