import type { AgentRequest, Environment, Outcome, Progress } from "../agents/agent.ts";
import type { Context } from "../context.ts";
import { fullDisk } from "../run/disk.ts";
import { makePrivateFolder } from "../run/home.ts";
import type { Launch } from "./launch.ts";
import { headOf, Lines } from "./lines.ts";

/** How long a process may stay after its final result. */
const LINGER = 10_000;

/** `interrupted`: by a reboot or an ending, which is nobody's failure. `answered`: so far, and it is still running. */
export type Followed = Outcome | { kind: "interrupted" } | { kind: "answered" };

interface Start {
  request: AgentRequest;
  cwd: string;
  env: Environment;
  brief: string;
}

export async function startAgent(
  { agent }: Context,
  launch: Launch,
  { request, cwd, env, brief }: Start,
): Promise<void> {
  makePrivateFolder(launch.folder);
  const command = await agent.command(request, env);
  const environment = { ...env, ...command.env, ABCD_ROLE: request.role };
  await launch.start(request.role, { argv: command.argv, cwd, env: environment, stdin: brief }, request.conversation);
}

interface Following {
  request: AgentRequest;
  abort: AbortSignal;
  untilAnswer?: boolean;
  onProgress?: (progress: Progress) => void;
}

/** Reads an agent's stream from its start, so a launch comes to the same whoever follows it and however often. */
export async function followAgent(
  { agent, run }: Context,
  launch: Launch,
  { request, abort, untilAnswer, onProgress }: Following,
): Promise<{ outcome: Followed; progress: Progress }> {
  const reader = agent.reader({ ...request, conversation: launch.record()?.conversation });
  const { progress } = reader;
  const lines = new Lines(launch.file("stdout"));
  const read = async (toEnd: boolean): Promise<void> => {
    await lines.read((line) => reader.read(line), toEnd);
    onProgress?.(progress);
  };
  let finishedAt: number | undefined;
  const ended = await launch.follow(abort, async () => {
    await read(false);
    if (progress.finished) finishedAt ??= Date.now();
    if (progress.mustEnd || (finishedAt && Date.now() - finishedAt >= LINGER)) await launch.end("runner");
    else if (untilAnswer && progress.answered && !progress.finished) return "leave";
    return undefined;
  });
  if (!ended) return { outcome: { kind: "answered" }, progress };

  await read(true);
  const [code, endedBy] = [launch.exitCode(), launch.endedBy()];
  const outcome = reader.outcome({
    code,
    endedBy: endedBy === "stop" ? "runner" : endedBy,
    stderr: headOf(launch.file("stderr"), 4096),
    at: launch.heardAt() ?? Date.now(),
  });
  if (outcome.kind !== "failed" && outcome.kind !== "hang") return { outcome, progress };
  const full = fullDisk(run.folder);
  if (full) return { outcome: { kind: "outage", reason: full }, progress };
  return { outcome: launch.wasInterrupted() ? { kind: "interrupted" } : outcome, progress };
}
