import type { Agent } from "../agent.ts";
import { command, variables } from "./command.ts";
import { describe } from "./describe.ts";
import { problems } from "./problems.ts";
import { CodexReader } from "./reader.ts";
import { wallProblems } from "./wall.ts";

/** OpenAI's Codex, run headless. */
export const codex: Agent = {
  vendor: "Codex",
  variables,
  problems,
  wallProblems,
  command,
  reader: (request) => new CodexReader(request),
  describe,
};
