import type { Agent } from "./agent.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex/codex.ts";

export function agentNamed(name: "claude" | "codex"): Agent {
  return { claude, codex }[name];
}
