import * as z from "zod";
import { activity } from "../activity.ts";
import { type Fate, IssueId, ObjectId, Slot } from "../run/state.ts";
import { headOf } from "./branch.ts";
import { claim } from "./claim.ts";
import { readyWorktree } from "./ready.ts";

const Input = z.object({
  issue: IssueId,
  slot: Slot.nullable(),
  /** The commit that has been checked or reviewed, if any has. */
  checked: ObjectId.nullable(),
  /** Whether it may be a saved lane, in whose worktree the person may have worked. */
  takenUp: z.boolean(),
  catchUp: z.boolean(),
});

/** `changed`: the lane's work is no longer what was checked, because the person has added to it. */
type Opened = Fate | { is: "opened"; claimedUntil: number } | { is: "changed" };

export const openLane = activity(
  Input,
  async (context, { issue, slot, checked, takenUp, catchUp }): Promise<Opened> => {
    const claimedUntil = await claim(context, issue);
    if (typeof claimedUntil !== "number") return claimedUntil;
    if (slot !== null) {
      const worktree = context.worktrees.at(slot);
      await worktree.slot.exclusively(async () => {
        const { tenancy } = worktree;
        const inPlace = tenancy?.issue === issue && (await headOf(context, issue)) !== undefined;
        if (takenUp && inPlace && tenancy.condition === "saved") worktree.mark("edited");
        await readyWorktree(context, worktree, issue, catchUp);
      });
    }
    return checked && checked !== (await headOf(context, issue)) ? { is: "changed" } : { is: "opened", claimedUntil };
  },
);
