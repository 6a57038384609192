import { gitError, tryGit } from "./git.ts";
import type { Moved } from "./upstream.ts";

export const NETWORK_TIMEOUT = 10 * 60_000;
const LOST_RACE = /cannot lock ref|failed to (update ref|lock|delete)|incorrect old value|reference already exists/;

export interface Update {
  ref: string;
  /** Undefined deletes it. */
  to: string | undefined;
  /** What origin must hold for the update to happen; "" for nothing. Without it, only a fast-forward happens. */
  lease?: string;
}

/** Pushes several refs at once and says what became of each. Throws where origin gave no answer. */
export async function push(root: string, updates: Update[]): Promise<(ref: string) => Moved> {
  const args = [
    ...["push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"],
    ...updates.flatMap(({ ref, lease }) => (lease === undefined ? [] : [`--force-with-lease=${ref}:${lease}`])),
    "origin",
    ...updates.map(({ ref, to }) => `${to ?? ""}:${ref}`),
  ];
  const result = await tryGit(root, args, { timeout: NETWORK_TIMEOUT });
  const lines = result.stdout.split("\n").map((line) => line.split("\t"));
  const said = result.stderr.match(/(?<=^remote: ).*\S/gm)?.join(" ") ?? "";
  return (ref) => {
    const [flag, , summary = ""] = lines.find(([, refspec]) => refspec?.endsWith(`:${ref}`)) ?? [];
    if (flag === undefined || summary.startsWith("[remote failure]")) throw gitError(args, result);
    if (flag !== "!") return "moved";
    return summary.startsWith("[rejected]") || LOST_RACE.test(summary) ? "raced" : { refused: `${summary} ${said}` };
  };
}
