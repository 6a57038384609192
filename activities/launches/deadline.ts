import * as z from "zod";
import { activity } from "../activity.ts";
import { launchFolder } from "../run/folders.ts";
import { LaunchRole } from "../run/journal.ts";
import { LaunchKey } from "../run/state.ts";
import { Launch } from "./launch.ts";

/** The key of the target's own `setup`, where that runs ahead of a lane's and on its time. */
export const forerunnerOf = (key: string): string => `${key}-target`;

/** Kills a launch that has had its time, counted awake and from its real start. Otherwise says how much is left. */
export const killIfOverdue = activity(
  z.object({ key: LaunchKey, role: LaunchRole }),
  async ({ run, sleeps }, { key, role }): Promise<number> => {
    const launch = new Launch(launchFolder(run, key));
    const startedAt = (launch.record() ?? new Launch(launchFolder(run, forerunnerOf(key))).record())?.startedAt;
    const left =
      run.settings.deadlines[role === "setup" ? "check" : role] - (startedAt ? sleeps.awakeSince(startedAt) : 0);
    if (left <= 0) await launch.end("deadline");
    return Math.max(0, left);
  },
);
