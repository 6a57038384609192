import path from "node:path";
import * as z from "zod";
import { activity } from "../activity.ts";
import type { AgentRequest } from "../agents/agent.ts";
import { PROBE_BRIEF } from "../agents/briefs.ts";
import type { Context } from "../context.ts";
import { readJson, writeJson } from "../run/files.ts";
import { launchFolder, runPath } from "../run/folders.ts";
import { makePrivateFolder } from "../run/home.ts";
import type { Tokens } from "../run/journal.ts";
import { LaunchKey } from "../run/state.ts";
import { type Followed, followAgent, startAgent } from "./agent.ts";
import { permitLaunch } from "./permit.ts";

export type Answer = { tokens: Tokens } & (Exclude<Followed, { kind: "done" }> | { kind: "done" });

/** Asks only whether the account answers: no tools, in an empty folder. */
export const probe = activity(z.object({ key: LaunchKey }), async (context, { key }, abort): Promise<Answer> => {
  const { run, agent, worktrees } = context;
  const folder = launchFolder(run, key);
  const { billing } = run.settings;
  const model = run.settings.model ?? readJson(runPath(run, "model.json"), z.string());
  const request: AgentRequest = { role: "probe", model, billing, conversation: undefined, folder };
  const launch = await worktrees.at(0).slot.admit(folder, (launch) => {
    const env = permitLaunch(context, agent.variables(billing));
    const cwd = makePrivateFolder(path.join(run.folder, "probe"));
    return startAgent(context, launch, { request, cwd, env, brief: PROBE_BRIEF });
  });
  const { outcome, progress } = await followAgent(context, launch, { request, abort });
  return { ...(outcome.kind === "done" ? { kind: "done" } : outcome), tokens: progress.tokens };
});

/** A limit can be one model's, so a probe must ask the model that met it. */
export function rememberModel({ run }: Context, model: string | undefined): void {
  if (model) writeJson(runPath(run, "model.json"), model);
}
