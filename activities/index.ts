import { noteFailedCheck, readTarget, runOnCommit, setUpLane } from "./checks/checks.ts";
import type { Context } from "./context.ts";
import { recordEvidence } from "./evidence/evidence.ts";
import { pushBatch, stackLanes } from "./landing/merge.ts";
import { openPullRequest, proposeLane } from "./landing/pull-request-open.ts";
import { watchPullRequest } from "./landing/pull-request-watch.ts";
import { releaseClaims, renewClaims } from "./lanes/claim.ts";
import { closeLanes } from "./lanes/close.ts";
import { findWork } from "./lanes/find-work.ts";
import { openLane } from "./lanes/open.ts";
import { runRole } from "./lanes/run-role.ts";
import { killIfOverdue } from "./launches/deadline.ts";
import { probe } from "./launches/probe.ts";
import { checkpoint, readOrders, removeWorktrees, restore, saveLanes } from "./run/keeping.ts";
import { notify } from "./run/notify.ts";

const ACTIVITIES = {
  ...{ restore, readOrders, checkpoint, notify, saveLanes, removeWorktrees },
  ...{ findWork, openLane, renewClaims, releaseClaims, closeLanes },
  ...{ runRole, probe, killIfOverdue, recordEvidence },
  ...{ setUpLane, runOnCommit, noteFailedCheck, readTarget },
  ...{ stackLanes, pushBatch, proposeLane, openPullRequest, watchPullRequest },
};

export type Activities = { [Name in keyof typeof ACTIVITIES]: ReturnType<(typeof ACTIVITIES)[Name]> };

export function createActivities(context: Context): Activities {
  return Object.fromEntries(Object.entries(ACTIVITIES).map(([name, bind]) => [name, bind(context)])) as Activities;
}
