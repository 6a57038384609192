import { CancellationScope, sleep, uuid4 } from "@temporalio/workflow";
import type { Launch, LaunchRole } from "./contract.ts";
import { attempt, type Run } from "./run.ts";

interface Ended {
  kind: string;
  reason?: string;
  tokens?: { input: number; output: number };
}

interface Launching<T> {
  role: LaunchRole;
  issues: string[];
  /** Where the state holds the launch, so that a workflow which starts from the state takes it over. */
  holder: { launch: Launch | null };
  follow(key: string): Promise<T>;
}

/** Follows a launch, new or already running, and kills it at its deadline. */
export async function launch<T extends Ended>(
  run: Run,
  { role, issues, holder, follow }: Launching<T>,
): Promise<T & { key: string }> {
  if (!holder.launch) {
    holder.launch = { key: [...issues.slice(0, 1), role, uuid4().slice(0, 13)].join("-"), startedAt: Date.now() };
    run.tell({ event: "launched", key: holder.launch.key, role, issues });
  }
  const { key, startedAt } = holder.launch;
  const deadline = new CancellationScope();
  run.spawn(() => deadline.run(() => keepDeadline(run, key, role, startedAt)));
  const ended = await follow(key).finally(() => deadline.cancel());
  if (ended.kind !== "answered") {
    holder.launch = null;
    run.tell({
      event: "launch-ended",
      key,
      role,
      issues,
      outcome: ended.kind,
      reason: ended.reason,
      tokens: ended.tokens,
    });
  }
  return { ...ended, key };
}

/** The timer follows the wall clock, so it is armed again for any time that the machine was asleep. */
async function keepDeadline(run: Run, key: string, role: LaunchRole, startedAt: number): Promise<void> {
  let left = Math.max(1, startedAt + run.rules.deadlines[role === "setup" ? "check" : role] - Date.now());
  while (left > 0) {
    await sleep(Math.ceil(left), { summary: `The deadline of ${key}` });
    left =
      (await attempt(run.act(`Kill ${key} if it is overdue`).killIfOverdue({ key, role }))) ?? run.rules.waits.first;
  }
}
