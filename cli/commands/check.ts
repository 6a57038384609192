import path from "node:path";
import { howItFailed, runCommand } from "../../activities/checks/command.ts";
import { randomId } from "../../activities/claims/identity.ts";
import { type Context, contextOf } from "../../activities/context.ts";
import { findCheckout } from "../../activities/git/checkout.ts";
import { Launch } from "../../activities/launches/launch.ts";
import { Lines } from "../../activities/launches/lines.ts";
import { Refusal } from "../../activities/refusal.ts";
import { launchFolder } from "../../activities/run/folders.ts";
import { abcdHome } from "../../activities/run/home.ts";
import { writeRunFile } from "../../activities/run/run-file.ts";
import { printable } from "../../activities/text.ts";
import { removeFolder } from "../../activities/worktrees/removal.ts";
import { type DrainFlags, scopeOf } from "../flags.ts";
import { surveyGround } from "../plan/plan.ts";
import { launchProblems } from "../plan/problems.ts";
import { runFileOf } from "../run/begin.ts";

/** One past the slots that a run's own checks can have. */
const SLOT = 66;

/** Runs `setup` and `check` with a run's own code, as a throwaway run that needs no server. */
export async function check(flags: DrainFlags): Promise<void> {
  const ground = await surveyGround(findCheckout(), { ...flags, ...{ land: "merge" } });
  const problems = [...ground.problems, ...(await launchProblems(ground))];
  if (problems.length > 0) throw new Refusal(problems.join("\nabcd: "));
  const copy = randomId();
  const run = runFileOf({ ...ground, ...(await scopeOf({})), copy, folder: path.join(abcdHome(), "checks", copy) });
  writeRunFile(run);
  const context = contextOf(run);
  const worktree = context.worktrees.at(SLOT);
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => void worktree.slot.vacate());
  try {
    await worktree.checkOut(ground.tip, null);
    const failure = (await show(context, "setup", flags)) ?? (await show(context, "check", flags));
    const verdict = `${ground.target} at ${ground.tip.slice(0, 7)} ${failure ? `fails: ${failure}` : "passes"}.`;
    console.log(
      flags.json ? JSON.stringify({ passed: !failure, commit: ground.tip, reason: failure ?? null }) : verdict,
    );
    if (failure) process.exitCode = 2;
  } finally {
    await worktree.slot.vacate();
    worktree.remove();
    removeFolder(run.folder);
  }
}

/** Says why it failed, if it did. */
async function show(context: Context, role: "setup" | "check", { json }: DrainFlags): Promise<string | undefined> {
  const { run } = context;
  if (!run.settings[role]) return undefined;
  console.error(printable(`$ ${run.settings[role]}`));
  const key = `${role}-${run.copy}`;
  const launch = new Launch(launchFolder(run, key));
  const lines = new Lines(launch.file("stdout"));
  const relay = (toEnd = false): Promise<void> =>
    lines.read((line) => (json ? console.error : console.log)(printable(line)), toEnd);
  const deadline = setTimeout(() => void launch.end("deadline"), Math.min(run.settings.deadlines.check, 2 ** 31 - 1));
  const abort = new AbortController().signal;
  const ran = await runCommand(context, {
    key,
    role,
    slot: SLOT,
    prepare: async () => {},
    abort,
    onLook: relay,
  }).finally(() => clearTimeout(deadline));
  await relay(true);
  return ran.kind === "passed" ? undefined : ran.kind === "failed" ? howItFailed(launch) : `${role} was interrupted`;
}
