import * as z from "zod";
import type { Forge } from "./forge.ts";
import type { Pull } from "./pulls.ts";

/** `none`: the target has no merge queue. `dropped` and `withdrawn`: it has left the queue since its last push. */
export type QueuePlace = "none" | "outside" | "queued" | "dropped" | "withdrawn";

const QUEUE = `query($id: ID!) { node(id: $id) { ... on PullRequest {
  isMergeQueueEnabled
  isInMergeQueue
  timelineItems(last: 1, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT, PULL_REQUEST_COMMIT, HEAD_REF_FORCE_PUSHED_EVENT]) {
    nodes { __typename ... on RemovedFromMergeQueueEvent { reason } }
  }
} } }`;
const Queue = z.object({
  node: z.object({
    isMergeQueueEnabled: z.boolean(),
    isInMergeQueue: z.boolean(),
    timelineItems: z.object({ nodes: z.array(z.object({ __typename: z.string(), reason: z.string().nullish() })) }),
  }),
});
const Methods = z.object({ allow_squash_merge: z.boolean().optional(), allow_rebase_merge: z.boolean().optional() });

export async function queuePlace(forge: Forge, pull: Pull): Promise<QueuePlace> {
  const { node } = await forge.graphql(QUEUE, Queue, { id: pull.node_id });
  const [last] = node.timelineItems.nodes;
  if (!node.isMergeQueueEnabled) return "none";
  if (node.isInMergeQueue || /^merged?$/i.test(last?.reason ?? "")) return "queued";
  if (last?.__typename !== "RemovedFromMergeQueueEvent") return "outside";
  return /manual/i.test(last.reason ?? "") ? "withdrawn" : "dropped";
}

// Each of these names the head that it was asked for, and GitHub refuses it for any other.

export const enqueue = (forge: Forge, { node_id, head }: Pull): Promise<unknown> =>
  mutate(forge, "EnqueuePullRequest", { pullRequestId: node_id, expectedHeadOid: head.sha });

export async function enableAutoMerge(forge: Forge, { node_id, head }: Pull, message: string): Promise<void> {
  const { method, title, body } = await howToMerge(forge, message);
  await mutate(forge, "EnablePullRequestAutoMerge", {
    ...{ pullRequestId: node_id, expectedHeadOid: head.sha },
    ...{ mergeMethod: method.toUpperCase(), commitHeadline: title, commitBody: body },
  });
}

/** GitHub will not enable auto-merge where nothing is left to wait for. */
export async function mergeNow(forge: Forge, { number, head }: Pull, message: string): Promise<void> {
  const { method, title, body } = await howToMerge(forge, message);
  const how = { merge_method: method, commit_title: title, commit_message: body };
  await forge.send("PUT", `pulls/${number}/merge`, { sha: head.sha, ...how });
}

export const disableAutoMerge = (forge: Forge, { node_id }: Pull): Promise<unknown> =>
  mutate(forge, "DisablePullRequestAutoMerge", { pullRequestId: node_id });

/** The allowed method that comes nearest to one commit with this message. */
async function howToMerge(forge: Forge, message: string): Promise<{ method: string; title?: string; body?: string }> {
  const { allow_squash_merge = true, allow_rebase_merge } = await forge.get("", Methods);
  const [title, ...body] = message.trim().split("\n\n");
  if (allow_squash_merge) return { method: "squash", title, body: body.join("\n\n") };
  return { method: allow_rebase_merge ? "rebase" : "merge" };
}

function mutate(forge: Forge, name: string, input: object): Promise<unknown> {
  const field = name.replace(/^./, (letter) => letter.toLowerCase());
  const mutation = `mutation($input: ${name}Input!) { ${field}(input: $input) { clientMutationId } }`;
  return forge.graphql(mutation, z.unknown(), { input });
}
