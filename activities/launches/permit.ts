import type { Environment } from "../agents/agent.ts";
import type { Context } from "../context.ts";
import { Obstacle } from "../obstacle.ts";
import { requireSpace } from "../run/disk.ts";
import { currentOrders, isOver, missingVariables } from "../run/run-file.ts";
import { launchEnvironment } from "./environment.ts";

/** Every launch begins here: it needs the yes and the bound in the run's own file. Gives the launch's environment. */
export function permitLaunch({ run }: Context, variables: string[]): Environment {
  if (isOver(currentOrders(run))) throw new Obstacle("queue", "the run is over");
  requireSpace(run.folder, run.gitDir);
  const names = [...run.settings.env, ...variables];
  const missing = missingVariables(run).filter((name) => names.includes(name));
  if (missing.length > 0) {
    const mend = "set it and type: abcd resume";
    throw new Obstacle("account", `the run began with ${missing.join(", ")} set, and no value is ever stored; ${mend}`);
  }
  return launchEnvironment(process.env, names);
}
