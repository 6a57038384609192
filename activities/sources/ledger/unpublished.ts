import { listTree } from "../../git/objects.ts";
import { foldersAt, idOfFile, LEDGER, STATUSES, workingTreeIds } from "./folders.ts";

const MAX_NAMED = 5;

/** A notice of the open records that the person has and the target lacks, with the command that publishes them. */
export async function unpublishedRecords(
  root: string,
  targetCommit: string,
  hasOrigin: boolean,
): Promise<string | undefined> {
  const open = `${LEDGER}/open`;
  const [target, atHead] = await Promise.all([foldersAt(root, targetCommit), listTree(root, `HEAD:${open}`)]);
  const committed = new Set(atHead.flatMap(({ name }) => idOfFile(name) ?? []));
  const ids = [...new Set(workingTreeIds(root, "open"))].filter(
    (id) => !STATUSES.some((status) => target[status].has(id)),
  );
  if (ids.length === 0) return undefined;
  const named =
    ids.slice(0, MAX_NAMED).join(", ") + (ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more` : "");
  const commit = `git add :/${open} && git commit -m "File issues" -- :/${open}`;
  const steps = [...(ids.every((id) => committed.has(id)) ? [] : [commit]), ...(hasOrigin ? ["git push"] : [])];
  const [is, them] = ids.length === 1 ? ["is", "it"] : ["are", "them"];
  const mend = steps.length > 0 ? `Publish ${them}: ${steps.join(" && ")}` : "Merge this branch into the target.";
  return `${named} ${is} not on the target yet, so a drain does not see ${them}.\n  ${mend}`;
}
