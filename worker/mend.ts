import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../activities/context.ts";
import { mendFastForward } from "../activities/git/fast-forward.ts";
import { endProcesses } from "../activities/processes/sweep.ts";
import { writeJson } from "../activities/run/files.ts";
import type { RunFile } from "../activities/run/run-file.ts";
import { WORKER_MARKER } from "./host.ts";

/** Git holds a ref's lock for milliseconds, so one this old has no owner. */
const ABANDONED = 1000;

const atWork = ({ folder }: RunFile): string => path.join(folder, "at-work.json");

/** Clears up what the last worker's git left, if that worker was killed. Launches are left alone. */
export async function mendAfterKill({ run, worktrees }: Context): Promise<void> {
  if (existsSync(atWork(run))) {
    await endOwnGit(run);
    await removeRefLocks(run.gitDir);
    for (const worktree of worktrees.all()) if (!worktree.tenancy) worktree.remove();
    await mendFastForward(run, true);
  } else writeJson(atWork(run), run.id);
  process.env[WORKER_MARKER] = run.copy;
}

/** A push that origin never answered may still be running. */
export async function leaveCleanly(run: RunFile): Promise<void> {
  await endOwnGit(run);
  await mendFastForward(run, true);
  rmSync(atWork(run), { force: true });
}

const endOwnGit = ({ copy }: RunFile): Promise<void> =>
  endProcesses({ leader: undefined, marker: `${WORKER_MARKER}=${copy}`, grace: 1000 });

async function removeRefLocks(gitDir: string): Promise<void> {
  const names = ["refs", "reftable"].flatMap((folder) =>
    existsSync(path.join(gitDir, folder))
      ? readdirSync(path.join(gitDir, folder), { recursive: true, encoding: "utf8" }).map((name) =>
          path.join(folder, name),
        )
      : [],
  );
  const locks = ["packed-refs.new", "packed-refs.lock", ...names.filter((name) => name.endsWith(".lock"))];
  for (const file of locks.map((name) => path.join(gitDir, name))) {
    const madeAt = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    const seen = madeAt();
    if (seen === undefined) continue;
    await sleep(Math.min(ABANDONED, Math.max(0, seen + ABANDONED - Date.now())));
    if (madeAt() === seen) rmSync(file, { force: true });
  }
}
