import * as z from "zod";
import { branchOf } from "../run/folders.ts";
import { ObjectId } from "../run/state.ts";
import type { Forge } from "./forge.ts";

const End = z.object({ ref: z.string(), sha: ObjectId, repo: z.object({ id: z.number() }).nullable() });

export const ListedPull = z.object({
  number: z.int(),
  node_id: z.string(),
  html_url: z.url(),
  state: z.string(),
  body: z.string().nullable(),
  merged_at: z.string().nullable(),
  merge_commit_sha: ObjectId.nullable().catch(null),
  auto_merge: z.object({}).nullable(),
  head: End,
  base: End,
});
export type ListedPull = z.infer<typeof ListedPull>;

/** `mergeable` is null while GitHub works it out. */
const Pull = ListedPull.extend({ mergeable: z.boolean().nullable(), mergeable_state: z.string() });
export type Pull = z.infer<typeof Pull>;

/** By branch. */
export async function openPullRequests(forge: Forge): Promise<Map<string, ListedPull>> {
  const pulls = await forge.list("pulls", ListedPull, { state: "open", sort: "created", direction: "asc" });
  return new Map(pulls.filter(isHomeGrown).map((pull) => [pull.head.ref, pull]));
}

/** Every pull request that there has been from an issue's branch, the newest first. */
export async function pullRequestsOf(forge: Forge, issue: string): Promise<ListedPull[]> {
  // The filter knows only the owner's present name, and origin's address may hold an old one.
  const { owner } = await forge.get("", z.object({ owner: z.object({ login: z.string() }) }));
  const pulls = await forge.list("pulls", ListedPull, { state: "all", head: `${owner.login}:${branchOf(issue)}` });
  return pulls.filter((pull) => isHomeGrown(pull) && pull.head.ref === branchOf(issue));
}

export const readPull = (forge: Forge, number: number): Promise<Pull> => forge.get(`pulls/${number}`, Pull);

/** Anyone can give a fork's branch one of our names. */
const isHomeGrown = ({ head, base }: ListedPull): boolean => head.repo !== null && head.repo.id === base.repo?.id;
