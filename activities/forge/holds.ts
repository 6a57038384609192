import { Obstacle } from "../obstacle.ts";
import { branchOf } from "../run/folders.ts";
import type { Settings } from "../settings/schema.ts";
import { type Forge, needsForge } from "./forge.ts";
import { openPullRequests } from "./pulls.ts";

/** Gives the address of the open pull request that holds an issue, if one does. */
export type Holds = (issue: string) => string | undefined;

/** A drain that needs nothing else of GitHub asks where it can, and otherwise goes by the claims alone. */
export async function holdsOf(forge: Forge, run: { origin: string; settings: Settings }): Promise<Holds> {
  const needed = needsForge(run.settings);
  if (!needed && run.origin !== "github") return () => undefined;
  const pulls = await openPullRequests(forge).catch((error) => {
    if (needed || !(error instanceof Obstacle)) throw error;
  });
  return (issue) => pulls?.get(branchOf(issue))?.html_url;
}
