import { createInterface } from "node:readline";
import { execa } from "execa";
import type { AgentRequest, Outcome, Progress } from "../../activities/agents/agent.ts";
import { agentNamed } from "../../activities/agents/agents.ts";

interface Launch {
  request: AgentRequest;
  brief: string;
  cwd: string;
  env: Record<string, string>;
}

/** One launch through the adapter alone, with no workflow around it. */
export async function runAgent(
  name: "claude" | "codex",
  launch: Launch,
): Promise<{ outcome: Outcome; progress: Progress; lines: string[] }> {
  const agent = agentNamed(name);
  const { argv, env } = await agent.command(launch.request, launch.env);
  const [file = "", ...args] = argv;
  const child = execa(file, args, {
    cwd: launch.cwd,
    env: { ...env, ...launch.env },
    extendEnv: false,
    input: launch.brief,
    timeout: 100_000,
    reject: false,
  });
  const reader = agent.reader(launch.request);
  const lines: string[] = [];
  for await (const line of createInterface(child.stdout)) {
    lines.push(line);
    reader.read(line);
    if (reader.progress.mustEnd) child.kill();
  }
  const { exitCode, stderr, timedOut } = await child;
  const endedBy = timedOut ? "deadline" : reader.progress.mustEnd ? "runner" : null;
  const outcome = reader.outcome({ code: endedBy ? null : (exitCode ?? null), endedBy, stderr, at: Date.now() });
  return { outcome, progress: reader.progress, lines };
}
