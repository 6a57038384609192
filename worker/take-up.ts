import { createHash } from "node:crypto";
import path from "node:path";
import { type Client, type WorkflowHandle, WorkflowNotFoundError } from "@temporalio/client";
import * as z from "zod";
import { readJson, writeJson } from "../activities/run/files.ts";
import { runPath } from "../activities/run/folders.ts";
import type { RunFile } from "../activities/run/run-file.ts";
import { oneLine } from "../activities/text.ts";
import { workflowIdOf } from "./host.ts";

const STARTED = 2;

/**
 * Carries on the run's workflow where it is still running this code. In every other case (a first start, an upgrade,
 * a lost database, a termination) starts one, which begins from the checkpoint.
 */
export async function takeUp(client: Client, run: RunFile, code: string): Promise<WorkflowHandle> {
  const workflowId = workflowIdOf(run);
  const stampFile = runPath(run, "code.json");
  const stamp = createHash("sha256").update(code).digest("hex");
  if (readJson(stampFile, z.string()) !== stamp || !(await wakeUp(client, workflowId))) {
    await client.workflow.start("drain", {
      workflowId,
      taskQueue: workflowId,
      workflowIdConflictPolicy: "TERMINATE_EXISTING",
      // How long a task that died with its worker holds the run up.
      workflowTaskTimeout: "3s",
      staticSummary: `Drain ${oneLine(path.basename(run.root), 80).replace(/[^\p{L}\p{N} ._-]/gu, "")}`,
    });
    writeJson(stampFile, stamp);
  }
  return client.workflow.getHandle(workflowId);
}

/** Gives up on what the last worker had in hand, so that it is retried now and not after its timeout. */
async function wakeUp(client: Client, workflowId: string): Promise<boolean> {
  try {
    const { status, raw } = await client.workflow.getHandle(workflowId).describe();
    if (status.name !== "RUNNING") return false;
    const { namespace } = client.options;
    const lost = raw.pendingActivities?.filter(({ state }) => state === STARTED) ?? [];
    await Promise.allSettled([
      client.workflowService.resetStickyTaskQueue({ namespace, execution: { workflowId } }),
      ...lost.map(({ activityId }) =>
        client.activity.fail({ workflowId, activityId: activityId ?? "" }, new Error("Its worker was lost")),
      ),
    ]);
    return true;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return false;
    throw error;
  }
}
