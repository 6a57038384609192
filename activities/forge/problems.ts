import * as z from "zod";
import { Obstacle } from "../obstacle.ts";
import type { Settings } from "../settings/schema.ts";
import { checksOf } from "./checks.ts";
import { type Forge, needsForge } from "./forge.ts";
import { openPullRequests } from "./pulls.ts";

const Repository = z.object({
  full_name: z.string(),
  archived: z.boolean(),
  has_issues: z.boolean(),
  allow_auto_merge: z.boolean().optional(),
  permissions: z.object({ push: z.boolean() }).optional(),
});

/** What on GitHub would refuse a run, each with its mend. It only reads. */
export async function forgeProblems(forge: Forge, settings: Settings, tip: string): Promise<string[]> {
  if (!needsForge(settings)) return [];
  try {
    const { data, headers } = await forge.send("GET", "");
    const { full_name: name, archived, has_issues, allow_auto_merge, permissions } = Repository.parse(data);
    // Only a classic token has scopes.
    const scopes = headers["x-oauth-scopes"];
    if (settings.land !== "merge") await Promise.all([openPullRequests(forge), checksOf(forge, tip)]);
    return [
      archived && `${name} is archived.\n  Unarchive it in its settings on GitHub.`,
      permissions?.push === false && `The GitHub token may not write to ${name}.\n  Use one that may: gh auth login`,
      scopes !== undefined &&
        !/\b(public_)?repo(,|$)/.test(`${scopes}`) &&
        'The GitHub token lacks the "repo" scope.\n  Add it: gh auth refresh --scopes repo',
      settings.source === "github" &&
        !has_issues &&
        `${name} has issues turned off.\n  Use the ledger: --source ledger`,
      settings.land === "auto-merge" &&
        allow_auto_merge === false &&
        `${name} does not allow auto-merge.\n  Allow it in its settings on GitHub, or merge by hand: --land pr`,
    ].filter((problem) => problem !== false);
  } catch (error) {
    if (error instanceof Obstacle) return [error.message];
    throw error;
  }
}
