import { rmSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { readJson, writeJson } from "../run/files.ts";
import { Cause, ObjectId } from "../run/state.ts";

/** A lane's texts and other things that must not pass through Temporal. They outlast a run, with the lane's branch. */
const Notes = z
  .object({
    /** The target's commit that the branch builds on. */
    base: ObjectId,
    conversation: z.string(),
    model: z.string(),
    /** Why the last attempt did not count. */
    setback: z.string(),
    feedback: z.object({ cause: Cause, text: z.string() }),
    findings: z.string(),
    conflicts: z.array(z.string()),
    summary: z.string(),
    /** The branch's commit when it was last sent to the target, which may have taken it without our hearing. */
    offered: ObjectId,
    /** The one commit that stands for the branch's `head` in a pull request. */
    proposal: z.object({ head: ObjectId, commit: ObjectId, base: ObjectId }),
    /** Every proposal that was sent to origin, and when the last was. Any other commit there is someone else's. */
    pushed: z.array(ObjectId),
    pushedAt: z.number(),
    /** The commit for which auto-merge was asked. */
    autoMerging: ObjectId,
  })
  .partial();
export type Notes = z.infer<typeof Notes>;

export class Notebook {
  readonly #folder: string;

  constructor(checkoutFolder: string) {
    this.#folder = path.join(checkoutFolder, "lanes");
  }

  read(issue: string): Notes {
    return readJson(this.#file(issue), Notes) ?? {};
  }

  /** Undefined strikes a note out. */
  write(issue: string, change: Notes): void {
    const notes = this.read(issue);
    const changed = { ...notes, ...change };
    if (JSON.stringify(changed) !== JSON.stringify(notes)) writeJson(this.#file(issue), changed);
  }

  forget(issue: string): void {
    rmSync(this.#file(issue), { force: true });
  }

  #file(issue: string): string {
    return path.join(this.#folder, `${issue}.json`);
  }
}
