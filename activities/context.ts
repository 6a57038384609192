import type { Agent } from "./agents/agent.ts";
import { agentNamed } from "./agents/agents.ts";
import { Claims } from "./claims/claims.ts";
import { keepSecret } from "./evidence/redact.ts";
import { Forge } from "./forge/forge.ts";
import type { Upstream } from "./git/upstream.ts";
import { upstreamOf } from "./git/upstreams.ts";
import { Notebook } from "./lanes/notes.ts";
import type { RunFile } from "./run/run-file.ts";
import { Sleeps } from "./run/sleeps.ts";
import type { Source } from "./sources/source.ts";
import { sourceOf } from "./sources/sources.ts";
import { secretsOf } from "./wall/secrets.ts";
import { Worktrees } from "./worktrees/pool.ts";

/** What a run's activities work with. All of it comes from the run's own file. */
export interface Context {
  run: RunFile;
  agent: Agent;
  source: Source;
  forge: Forge;
  upstream: Upstream;
  claims: Claims;
  worktrees: Worktrees;
  notes: Notebook;
  sleeps: Sleeps;
}

export function contextOf(run: RunFile): Context {
  keepSecret(secretsOf(run));
  const upstream = upstreamOf(run);
  const forge = new Forge(run.root, run.variables);
  return {
    run,
    agent: agentNamed(run.settings.agent),
    source: sourceOf(run.root, run.settings, forge),
    forge,
    upstream,
    claims: new Claims({ ...run, lease: run.settings.lease }, upstream),
    worktrees: new Worktrees(run, () => upstream.tip()),
    notes: new Notebook(run.folder),
    sleeps: new Sleeps(run),
  };
}
