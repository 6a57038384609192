import type { Context } from "../context.ts";
import { forerunnerOf } from "../launches/deadline.ts";
import { Launch } from "../launches/launch.ts";
import { tailOf } from "../launches/lines.ts";
import { permitLaunch } from "../launches/permit.ts";
import { fullDisk } from "../run/disk.ts";
import { launchFolder } from "../run/folders.ts";
import { oneLine } from "../text.ts";
import { wallHint } from "../wall/hint.ts";
import { gateFor, holdsTarget, isInstalledAlready } from "./walled.ts";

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
export async function runCommand(context: Context, command: Run): Promise<Ran> {
  if (context.run.settings.sandbox && command.role === "setup") await furnishFromTarget(context, command);
  return launchCommand(context, command);
}

export function howItFailed(launch: Launch): string {
  const hint = wallHint(launch);
  const how = launch.endedBy() ? "timed out" : `exited with status ${launch.exitCode()}`;
  return `${launch.record()?.role ?? "setup"} ${how}${hint ? ` (${hint})` : ""}`;
}

/** `setup` on a lane's commit cannot download, so the target's own comes first and leaves it what it needs. */
async function furnishFromTarget(context: Context, command: Run): Promise<void> {
  const worktree = context.worktrees.at(command.slot);
  const key = forerunnerOf(command.key);
  const [wanted, first] = [
    new Launch(launchFolder(context.run, command.key)),
    new Launch(launchFolder(context.run, key)),
  ];
  if (wanted.record() || wanted.endedBy()) return;
  const tip = await context.upstream.tip();
  if (!first.record()) {
    await worktree.slot.exclusively(command.prepare);
    if (worktree.tenancy?.furnishedFrom === tip || (await holdsTarget(context, worktree))) return;
  }
  // A deadline knows only the launch that was asked for, and ends it unstarted.
  const onLook = async (): Promise<void> => {
    const by = wanted.endedBy();
    if (by) await first.end(by);
  };
  await launchCommand(context, { ...command, key, prepare: () => worktree.checkOut(tip, null), onLook });
}

async function launchCommand(context: Context, { key, role, slot, prepare, abort, onLook }: Run): Promise<Ran> {
  const { run, worktrees } = context;
  const { sandbox } = run.settings;
  const worktree = worktrees.at(slot);
  const isOpen = async (): Promise<boolean> => sandbox && role === "setup" && holdsTarget(context, worktree);
  const launch = await worktree.slot.admit(launchFolder(run, key), async (launch) => {
    await prepare();
    // Without CI, some test runners watch for changes until their deadline.
    const env = { ...permitLaunch(context, []), ABCD_SLOT: `${slot}`, ...(role === "check" && { CI: "true" }) };
    const open = await isOpen();
    if (open) await worktree.strip();
    if (role === "setup") worktree.mark("setting-up");
    const argv = [
      "/bin/sh",
      sandbox ? gateFor(context, launch, worktree, env, open) : "-c",
      run.settings[role] || "true",
    ];
    await launch.start(role, { argv, cwd: worktree.path, env, stdin: "" });
  });
  await launch.follow(abort, async () => void (await onLook?.()));
  if (launch.wasInterrupted()) return { kind: "interrupted" };
  const passed = launch.exitCode() === 0 && !launch.endedBy();
  await worktree.slot.exclusively(async () => {
    const { condition, head } = worktree.tenancy ?? {};
    if (!worktree.slot.holds(launch) || condition !== "setting-up") return;
    await worktree.noteFurnishings();
    if (passed && head && (await isOpen())) worktree.noteFurnishedFrom(head);
  });
  if (passed || (role === "setup" && (await isInstalledAlready(context, launch, worktree)))) return { kind: "passed" };
  if (fullDisk(run.folder)) return { kind: "interrupted" };
  const lastWords = oneLine(tailOf(launch.file("stdout"), 300), 300);
  return { kind: "failed", reason: `${howItFailed(launch)}${lastWords && `: ${lastWords}`}` };
}
