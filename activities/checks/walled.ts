import type { Environment } from "../agents/agent.ts";
import type { Context } from "../context.ts";
import { tryGit } from "../git/git.ts";
import { changedPaths } from "../git/trees.ts";
import type { Launch } from "../launches/launch.ts";
import { tailOf } from "../launches/lines.ts";
import { writeGate } from "../wall/gate.ts";
import { localServices, REFUSED } from "../wall/network.ts";
import { cacheFolder, wallAround } from "../wall/wall.ts";
import type { Worktree } from "../worktrees/worktree.ts";

/** The program that runs a command of `setup` or `check` inside the wall. `open`: it may reach any outside host. */
export function gateFor({ run }: Context, launch: Launch, worktree: Worktree, env: Environment, open: boolean): string {
  const wall = wallAround(run, { worktree, cache: open ? "target" : "lanes", env });
  const namesOutside = wall.network.length > localServices(wall.network).length;
  // They would ask a refused host again and again.
  const impatient = !open && !namesOutside && { PIP_RETRIES: "0", npm_config_fetch_retries: "0" };
  return writeGate(launch.folder, {
    ...wall,
    env: { ...wall.env, ...impatient },
    passed: Object.keys(env),
    shell: "/bin/sh",
    sharesCacheWith: open ? cacheFolder(run, "lanes") : undefined,
  });
}

/** Whether the worktree holds a commit of the target's, and nothing of a lane's. */
export async function holdsTarget({ run, upstream }: Context, { tenancy }: Worktree): Promise<boolean> {
  if (!tenancy?.head || tenancy.condition === "edited") return false;
  const tip = await upstream.tip();
  return (
    tenancy.head === tip || (await tryGit(run.root, ["merge-base", "--is-ancestor", tenancy.head, tip])).code === 0
  );
}

const ENDS_IN_EDITABLE_INSTALL = /pip3? install ([^&;|\n]* )?(-e|--editable) [^&;|\n]*$/;
const PYTHON_MANIFEST =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg))$|(requirements|constraints).*\.txt$|\.(c|cc|cpp|h|pyx|rs)$/;

/**
 * `pip install -e` asks its index for a build tool every time, and has no way to use its cache instead. The target's
 * install points at the same worktree, so it stands for a commit that changes nothing that pip reads or compiles.
 */
export async function isInstalledAlready({ run }: Context, launch: Launch, { tenancy }: Worktree): Promise<boolean> {
  const { furnishedFrom, head } = tenancy ?? {};
  if (!furnishedFrom || !head || !ENDS_IN_EDITABLE_INSTALL.test(run.settings.setup || "")) return false;
  if (launch.endedBy() || !tailOf(launch.file("stdout"), 2000).includes(REFUSED)) return false;
  return !(await changedPaths(run.root, furnishedFrom, head)).some((file) => PYTHON_MANIFEST.test(file));
}
