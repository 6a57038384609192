import type { Context } from "../context.ts";
import type { Launch } from "../launches/launch.ts";
import { tailOf } from "../launches/lines.ts";
import { permitLaunch } from "../launches/permit.ts";
import { fullDisk } from "../run/disk.ts";
import { launchFolder } from "../run/folders.ts";
import { oneLine } from "../text.ts";

export type Ran = { kind: "passed" | "interrupted" } | { kind: "failed"; reason: string };

interface Run {
  key: string;
  role: "setup" | "check";
  slot: number;
  /** Puts the right files in the worktree. */
  prepare(): Promise<void>;
  abort: AbortSignal;
  onLook?(): Promise<void>;
}

/** Runs `setup` or `check` in a worktree, or takes over the launch that is doing so. */
export async function runCommand(context: Context, { key, role, slot, prepare, abort, onLook }: Run): Promise<Ran> {
  const { run, worktrees } = context;
  const worktree = worktrees.at(slot);
  const launch = await worktree.slot.admit(launchFolder(run, key), async (launch) => {
    await prepare();
    const env = { ...permitLaunch(context, []), ABCD_SLOT: `${slot}` };
    if (role === "setup") worktree.mark("setting-up");
    await launch.start(role, {
      argv: ["/bin/sh", "-c", run.settings[role] || "true"],
      cwd: worktree.path,
      env,
      stdin: "",
    });
  });
  await launch.follow(abort, async () => void (await onLook?.()));
  if (launch.wasInterrupted()) return { kind: "interrupted" };
  await worktree.slot.exclusively(async () => {
    if (worktree.slot.holds(launch) && worktree.tenancy?.condition === "setting-up") await worktree.noteFurnishings();
  });
  if (launch.exitCode() === 0 && !launch.endedBy()) return { kind: "passed" };
  if (fullDisk(run.folder)) return { kind: "interrupted" };
  const lastWords = oneLine(tailOf(launch.file("stdout"), 300), 300);
  return { kind: "failed", reason: `${howItFailed(launch)}${lastWords && `: ${lastWords}`}` };
}

export function howItFailed(launch: Launch): string {
  return `${launch.record()?.role} ${launch.endedBy() ? "timed out" : `exited with status ${launch.exitCode()}`}`;
}
