import type { Environment, Wall } from "../agents/agent.ts";
import type { Context } from "../context.ts";
import { missingVariablesObstacle, Obstacle } from "../obstacle.ts";
import { requireSpace } from "../run/disk.ts";
import { currentOrders, isOver, missingVariables } from "../run/run-file.ts";
import { wallAround } from "../wall/wall.ts";
import type { Worktree } from "../worktrees/worktree.ts";
import { launchEnvironment } from "./environment.ts";

/** Every launch begins here: it needs the yes and the bound in the run's own file. Gives the launch's environment. */
export function permitLaunch({ run }: Context, variables: string[]): Environment {
  if (isOver(currentOrders(run))) throw new Obstacle("queue", "the run is over");
  requireSpace(run.folder, run.gitDir);
  const names = [...run.settings.env, ...variables];
  const missing = missingVariables(run).filter((name) => names.includes(name));
  if (missing.length > 0) throw missingVariablesObstacle(missing);
  return launchEnvironment(process.env, names);
}

/** The wall for a role's launch, unless the person has turned it off. */
export function wallFor({ run, agent }: Context, role: string, worktree: Worktree, env: Environment): Wall | undefined {
  const { sandbox, billing, env: passed } = run.settings;
  if (!sandbox) return undefined;
  const withheld = agent.variables(billing).filter((name) => !passed.includes(name));
  return wallAround(run, { worktree, cache: "lanes", readOnly: role === "reviewer", env, withheld });
}
