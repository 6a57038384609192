import * as z from "zod";
import { activity } from "../activity.ts";
import type { AgentRequest, Progress, Trouble } from "../agents/agent.ts";
import { CONTINUE_BRIEF } from "../agents/briefs.ts";
import type { Context } from "../context.ts";
import { type Followed, followAgent, startAgent } from "../launches/agent.ts";
import type { Launch } from "../launches/launch.ts";
import { permitLaunch, wallFor } from "../launches/permit.ts";
import { rememberModel } from "../launches/probe.ts";
import { launchFolder } from "../run/folders.ts";
import type { Tokens } from "../run/journal.ts";
import { type Fate, IssueId, LaunchKey, Slot } from "../run/state.ts";
import { oneLine } from "../text.ts";
import { briefFor } from "./brief.ts";
import { fateOf } from "./claim.ts";
import { concludeReview, concludeWork, type Step } from "./conclude.ts";
import { moveIn } from "./ready.ts";

/** Before an agent is paid for, the claims are looked at if they were last seen longer ago than this. */
const FRESH = 2000;

const Input = z.object({
  key: LaunchKey,
  issue: IssueId,
  slot: Slot,
  role: z.enum(["implementer", "reviewer"]),
  /** `try-new` keeps the old conversation unless the new one is answered. */
  conversation: z.enum(["new", "continue", "try-new"]),
  /** Comes back at the model's first answer, leaving the launch running. */
  untilAnswer: z.boolean(),
});
type Input = z.infer<typeof Input>;

/** What a role's launch came to. `needless`: it was not started, because the lane has nothing left to do. */
export type Verdict = { tokens?: Tokens } & (
  | Exclude<Followed, { kind: "done" }>
  | { kind: "done"; step: Step; limit?: Trouble }
  | { kind: "needless"; step: Fate }
);

/** Starts a role's launch or takes it over, follows it, and commits what came of it. */
export const runRole = activity(Input, async (context, input, abort): Promise<Verdict> => {
  const { run, notes, worktrees } = context;
  const { key, issue, role } = input;
  const worktree = worktrees.at(input.slot);
  const folder = launchFolder(run, key);
  const { model, billing } = run.settings;
  const request: AgentRequest = { role, model: model ?? undefined, billing, conversation: undefined, folder };

  let fate: Fate | undefined;
  const launch = await worktree.slot.admit(folder, async (launch) => {
    fate = await start(context, input, request, launch);
  });
  if (fate) return { kind: "needless", step: fate };

  const onProgress = remembering(context, input);
  const { outcome, progress } = await followAgent(context, launch, {
    request,
    abort,
    onProgress,
    untilAnswer: input.untilAnswer,
  });
  const { tokens } = progress;
  if (outcome.kind !== "done") {
    rememberModel(context, progress.model);
    if (outcome.kind === "hang" || outcome.kind === "failed") notes.write(issue, { setback: outcome.reason });
    return { ...outcome, tokens };
  }
  return worktree.slot.exclusively(async (): Promise<Verdict> => {
    if (!worktree.slot.holds(launch) || worktree.tenancy?.issue !== issue) return { kind: "interrupted" };
    const step =
      role === "reviewer"
        ? concludeReview(context, issue, outcome.result)
        : await concludeWork(context, worktree, issue, outcome.result);
    if (step.is !== "invalid") return { kind: "done", step, limit: outcome.limit, tokens };
    notes.write(issue, { setback: step.reason });
    return { ...(outcome.limit ?? { kind: "failed", reason: oneLine(step.reason) }), tokens };
  });
});

async function start(context: Context, input: Input, request: AgentRequest, launch: Launch): Promise<Fate | undefined> {
  const { run, agent, notes, source, upstream } = context;
  const { issue, role, slot } = input;
  // The claim is live, so work need not stop because origin is out of reach.
  await Promise.race([upstream.refresh(FRESH).catch(() => {}), new Promise((go) => setTimeout(go, FRESH))]);
  const fate = await fateOf(context, issue);
  const open = await source.read(issue, await upstream.tip());
  if (fate || !open) return fate;

  const worktree = context.worktrees.at(slot);
  await worktree.save();
  await moveIn(context, worktree, issue);
  if (input.conversation === "new") notes.write(issue, { conversation: undefined });
  const conversation = input.conversation === "continue" ? notes.read(issue).conversation : undefined;
  const brief = conversation ? CONTINUE_BRIEF : await briefFor(context, role, open);
  const env = {
    ...permitLaunch(context, agent.variables(run.settings.billing)),
    ABCD_ISSUE: issue,
    ABCD_SLOT: `${slot}`,
  };
  if (role === "implementer") worktree.mark("edited");
  const wall = wallFor(context, role, worktree, env);
  await startAgent(context, launch, { request: { ...request, conversation, wall }, cwd: worktree.path, env, brief });
  return undefined;
}

/** Notes the conversation as soon as the stream names it, so that it can be continued whatever ends the launch. */
function remembering({ notes }: Context, { issue, role, conversation: asked }: Input): (progress: Progress) => void {
  let noted: string | undefined;
  return ({ conversation, model, answered }) => {
    if (!conversation || conversation === noted || (asked === "try-new" && !answered)) return;
    notes.write(issue, { conversation, ...(role === "implementer" && model && { model }) });
    noted = conversation;
  };
}
