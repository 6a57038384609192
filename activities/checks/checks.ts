import * as z from "zod";
import { activity } from "../activity.ts";
import { commitOf } from "../git/commits.ts";
import { baseOf, headOf, workOf } from "../lanes/branch.ts";
import { moveIn } from "../lanes/ready.ts";
import { Launch } from "../launches/launch.ts";
import { tailOf } from "../launches/lines.ts";
import { launchFolder } from "../run/folders.ts";
import { type Commit, IssueId, LaunchKey, ObjectId, Slot } from "../run/state.ts";
import { printable } from "../text.ts";
import { howItFailed, runCommand } from "./command.ts";

const FEEDBACK_BYTES = 20_000;

/** `onTarget`: the lane holds no work, so it ran on the target's own tree. */
export const setUpLane = activity(
  z.object({ key: LaunchKey, issue: IssueId, slot: Slot }),
  async (context, { key, issue, slot }, abort) => {
    const worktree = context.worktrees.at(slot);
    const prepare = async (): Promise<void> => {
      await worktree.save();
      await moveIn(context, worktree, issue);
    };
    const ran = await runCommand(context, { key, role: "setup", slot, prepare, abort });
    const base = baseOf(context, issue);
    const head = (await headOf(context, issue)) ?? base;
    return { ...ran, onTarget: head === base || (await workOf(context, issue, base, head)).length === 0 };
  },
);

/** One half of checking a commit. The first half starts from a clean worktree. */
export const runOnCommit = activity(
  z.object({ key: LaunchKey, role: z.enum(["setup", "check"]), slot: Slot, commit: ObjectId }),
  (context, { key, role, slot, commit }, abort) => {
    const worktree = context.worktrees.at(slot);
    const followsSetup = role === "check" && context.run.settings.setup !== false;
    const prepare = async (): Promise<void> => {
      if (!followsSetup || worktree.tenancy?.head !== commit) await worktree.checkOut(commit, null);
    };
    return runCommand(context, { key, role, slot, prepare, abort });
  },
);

/** Keeps the end of a failed check's output for the lane's next brief. */
export const noteFailedCheck = activity(
  z.object({ issue: IssueId, key: LaunchKey }),
  ({ run, notes }, { issue, key }) => {
    const launch = new Launch(launchFolder(run, key));
    const text = `${howItFailed(launch)}\n\n${printable(tailOf(launch.file("stdout"), FEEDBACK_BYTES))}`;
    notes.write(issue, { feedback: { cause: "check", text } });
  },
);

export const readTarget = activity(z.null(), async ({ run, upstream }): Promise<Commit> => {
  await upstream.refresh(1000);
  return commitOf(run.root, await upstream.tip());
});
