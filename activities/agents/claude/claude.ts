import type { Agent } from "../agent.ts";
import { command, variables } from "./command.ts";
import { describe } from "./describe.ts";
import { problems } from "./problems.ts";
import { ClaudeReader } from "./reader.ts";

/** Claude Code, run headless. */
export const claude: Agent = {
  vendor: "Claude",
  variables,
  problems,
  command,
  reader: (request) => new ClaudeReader(request),
  describe,
};
