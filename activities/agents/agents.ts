import { Refusal } from "../refusal.ts";
import type { Agent } from "./agent.ts";
import { claude } from "./claude/claude.ts";

export function agentNamed(name: "claude" | "codex"): Agent {
  if (name === "claude") return claude;
  throw new Refusal("This version cannot drive Codex.", "Use Claude Code: abcd drain --agent claude");
}
