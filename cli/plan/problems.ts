import { existsSync } from "node:fs";
import path from "node:path";
import { agentNamed } from "../../activities/agents/agents.ts";
import { git, tryGit } from "../../activities/git/git.ts";
import { billedVariables, launchEnvironment, withheldVariables } from "../../activities/launches/environment.ts";
import { abcdHome } from "../../activities/run/home.ts";
import type { Settings } from "../../activities/settings/schema.ts";
import type { Disposition } from "../../activities/sources/source.ts";
import { wallProblems } from "../../activities/wall/proof.ts";
import { temporalProblems } from "../../worker/server/binary.ts";
import { usesOwnServer } from "../../worker/server/own-server.ts";
import type { Scope } from "../flags.ts";
import type { Ground } from "./plan.ts";

const problem = (...lines: string[]): string[] => [lines.join("\n  ")];

/** What this machine lacks for a run. */
export async function machineProblems(ground: Ground): Promise<string[]> {
  const { root, settings } = ground;
  const agent = agentNamed(settings.agent);
  const environment = launchEnvironment(process.env, [...settings.env, ...agent.variables(settings.billing)]);
  const found = await Promise.all([
    gitProblems(root),
    targetProblems(ground),
    agent.problems(settings.billing, environment),
    serverProblems(),
    launchProblems(ground),
    (settings.sandbox && agent.wallProblems?.(environment)) || [],
  ]);
  return found.flat();
}

/** What would keep `setup` and `check` from running as the settings ask. */
export async function launchProblems({ root, settings }: Ground): Promise<string[]> {
  const absent = settings.copy.filter((file) => !existsSync(path.join(root, file)));
  return [
    ...variableProblems(settings),
    ...(absent.length > 0
      ? problem(`"copy" names ${absent.join(", ")}, which ${root} does not hold.`, 'Make it, or take it out of "copy".')
      : []),
    ...(settings.sandbox ? await wallProblems(settings.network) : []),
    ...(`${abcdHome()}/`.startsWith(`${root}/`)
      ? problem(`ABCD_HOME is inside the checkout, at ${abcdHome()}.`, "Set ABCD_HOME to a folder outside it.")
      : []),
  ];
}

export function scopeProblems({ watch, until, only }: Scope, dispositions: Disposition[]): string[] {
  const unknown = only.filter((id) => !dispositions.some((issue) => issue.id === id));
  return [
    ...(watch && until === null
      ? problem("--watch waits for more issues for ever, so it needs a bound.", "Add one: --until 3d")
      : []),
    ...(unknown.length > 0 && !watch
      ? problem(
          `--only names ${unknown.join(", ")}, which is not an open issue on the target.`,
          "List them: abcd drain --dry-run",
        )
      : []),
  ];
}

async function gitProblems(root: string): Promise<string[]> {
  // Git would otherwise make an identity up from the machine's name.
  const identity = (who: string): ReturnType<typeof tryGit> =>
    tryGit(root, ["-c", "user.useConfigOnly=true", "var", `GIT_${who}_IDENT`]);
  const [version, ...identities] = await Promise.all([
    git(root, ["version"]),
    identity("AUTHOR"),
    identity("COMMITTER"),
  ]);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return [
    ...(major * 1000 + minor < 2038
      ? problem(`Merging without a working tree needs git 2.38, and this is ${version}.`, "Install a newer git.")
      : []),
    ...(identities.some(({ code }) => code !== 0)
      ? problem(
          "git has no identity to commit with.",
          'Set one: git config --global user.name "Your Name"',
          "     and git config --global user.email you@example.com",
        )
      : []),
  ];
}

/** A lane's branch shows its issue as resolved, so a run on it would delete it as finished. */
function targetProblems({ target }: Ground): string[] {
  if (!/^abcd\/(iss|gh)-\d+$/.test(target)) return [];
  return problem(`${target} is checked out, and work cannot land on a lane's branch.`, "Go back: git switch <branch>");
}

async function serverProblems(): Promise<string[]> {
  if (!usesOwnServer()) return temporalProblems();
  const { ownServerProblems } = await import("../../worker/server/reach.ts");
  return ownServerProblems();
}

function variableProblems({ env, billing }: Settings): string[] {
  const withheld = withheldVariables(env);
  const billed = billing === "subscription" ? billedVariables(env) : [];
  return [
    ...(withheld.length > 0
      ? problem(`"env" names ${withheld.join(", ")}, which no agent or check may have.`, 'Take it out of "env".')
      : []),
    ...(billed.length > 0
      ? problem(
          `"env" names ${billed.join(", ")}, which would bill a key and not your subscription.`,
          'Take it out of "env".',
          "Or accept: abcd drain --billing api-key",
        )
      : []),
  ];
}
