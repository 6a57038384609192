import fs from "node:fs";
import path from "node:path";
import { Obstacle } from "../../obstacle.ts";
import type { AgentRequest, Billing, Environment } from "../agent.ts";
import { PROBE_BRIEF } from "../briefs.ts";
import { resultSchema } from "../results.ts";
import { type Config, carriedConfig, flagsFor } from "./config.ts";
import { noteSessions } from "./credits.ts";
import { settleIdentity } from "./identity.ts";
import { problems } from "./problems.ts";
import { permissions } from "./wall.ts";

export async function command(
  request: AgentRequest,
  environment: Environment,
): Promise<{ argv: string[]; env: Environment }> {
  const { role, billing, conversation, folder } = request;
  // The stream never says what pays, and Codex's own `forced_login_method` would delete the person's login.
  const [problem] = await problems(billing, environment);
  if (problem) throw new Obstacle("account", problem);

  const carried = carriedConfig(environment);
  const model = await settleIdentity(folder, request.model ?? carried.model, environment);
  if (billing === "subscription") noteSessions(folder, environment);
  const given = (name: string, content: string): string => {
    fs.writeFileSync(path.join(folder, name), content);
    return path.join(folder, name);
  };
  const argv = [
    ...["codex", "exec", "--json", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"],
    ...flagsFor({ ...carried, model, ...SETTINGS, ...off(FEATURES), ...(await permissions(request, environment)) }),
    ...(role === "probe"
      ? flagsFor({ ...PROBE, model_instructions_file: given("instructions.md", PROBE_BRIEF) })
      : ["--output-schema", given("schema.json", JSON.stringify(resultSchema(role)))]),
    ...(conversation ? ["resume", conversation] : []),
    "-",
  ];
  return { argv, env: {} };
}

export function variables(billing: Billing): string[] {
  return [
    "CODEX_HOME",
    "CODEX_SQLITE_HOME",
    "CODEX_CA_CERTIFICATE",
    ...(billing === "api-key" ? ["CODEX_API_KEY"] : []),
  ];
}

const SETTINGS: Config = {
  model_provider: "openai",
  approval_policy: "never",
  web_search: "disabled",
  "agents.enabled": false,
  "skills.include_instructions": false,
  "tools.experimental_request_user_input.enabled": false,
  // The brief holds AGENTS.md as of the lane's base, which the lane cannot have changed.
  project_doc_max_bytes: 0,
  // The person's shell profile would bring back what the allow-list left out.
  allow_login_shell: false,
  check_for_update_on_startup: false,
  "analytics.enabled": false,
};

const FEATURES = [
  // What would run others' code, or reach past the wall
  "hooks plugins remote_plugin apps tool_suggest skill_mcp_dependency_install browser_use computer_use shell_snapshot",
  // What would call another model, or this one at another price
  "multi_agent image_generation memories fast_mode ultrafast_mode",
  // What would outlast the launch, or hide an outage
  "goals sleep_tool daemon_auto_start daemon_updates unbounded_connection_retries",
  // So that a request is sent as the tests see it
  "enable_request_compression",
].join(" ");

const PROBE: Config = {
  ...off("shell_tool unified_exec view_image"),
  include_environment_context: false,
  include_permissions_instructions: false,
  model_reasoning_effort: "low",
};

/** As settings, because `--disable` refuses a feature that a later version has dropped. */
function off(features: string): Config {
  return Object.fromEntries(features.split(" ").map((name) => [`features.${name}`, false]));
}
