import { billedVariables } from "../../launches/environment.ts";
import type { AgentRequest, Billing, Environment } from "../agent.ts";
import { resultSchema } from "../results.ts";
import { type Confined, confined } from "./wall.ts";

export async function command(
  request: AgentRequest,
  environment: Environment,
): Promise<{ argv: string[]; env: Environment }> {
  const { role, model, billing, conversation, wall, folder } = request;
  const walled = wall && confined(wall, folder, billing, environment);
  const argv = [
    ...["claude", "-p", "--output-format", "stream-json", "--verbose"],
    ...settingsFlags(billing, walled),
    ...["--safe-mode", "--strict-mcp-config", "--disable-slash-commands"],
    ...(role === "probe" ? PROBE : workFlags(role, walled)),
    ...(model ? ["--model", model] : []),
    ...(conversation ? ["--resume", conversation] : []),
  ];
  return {
    argv,
    env: { ...SWITCHES, ...walled?.env, ...(role === "probe" && { CLAUDE_CODE_MAX_OUTPUT_TOKENS: "1024" }) },
  };
}

export function variables(billing: Billing): string[] {
  return billing === "api-key" ? [...LOGIN, ...KEYS_AND_PROVIDERS] : LOGIN;
}

/** No subagents and no web tools: they would call other models, and reach past the wall. */
const TOOLS = { implementer: "Bash,Edit,Write,NotebookEdit,Read,Glob,Grep", reviewer: "Read,Glob,Grep" };

const PROBE = ["--tools", "", "--system-prompt", "Reply OK.", "--max-turns", "1", "--no-session-persistence"];

/** Named tools under `dontAsk` work as root, where bypassing permissions is refused. */
function workFlags(role: keyof typeof TOOLS, walled: Confined | undefined): string[] {
  return [
    ...["--tools", TOOLS[role], "--permission-mode", "dontAsk"],
    ...(walled ? [] : ["--allowedTools", TOOLS[role]]),
    ...["--json-schema", JSON.stringify(resultSchema(role))],
  ];
}

export const SWITCHES: Environment = {
  CLAUDE_CODE_NO_MODEL_FALLBACK: "1",
  CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: "1",
  CLAUDE_CODE_DISABLE_FAST_MODE: "1",
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  // Enough for a blip or a token refresh. Anything longer is the runner's to wait out, on screen.
  CLAUDE_CODE_MAX_RETRIES: "2",
  // A streamed answer's headers come before its thinking, so with streaming alone this bounds only the wait for them.
  API_TIMEOUT_MS: "50000",
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: "1",
  // With no background tasks, a long test suite must fit in one command. The stage's deadline still holds.
  BASH_MAX_TIMEOUT_MS: "3600000",
};

const LOGIN = [
  ...["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_TMPDIR", "ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL"],
  ...["CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY", "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE"],
];

const KEYS_AND_PROVIDERS = [
  ...["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS"],
  ...["ANTHROPIC_DEFAULT_OPUS_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_DEFAULT_HAIKU_MODEL"],
  ...["CLAUDE_CODE_USE_BEDROCK", "ANTHROPIC_BEDROCK_BASE_URL", "AWS_BEARER_TOKEN_BEDROCK", "AWS_PROFILE", "AWS_REGION"],
  ...["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"],
  ...["CLAUDE_CODE_USE_VERTEX", "ANTHROPIC_VERTEX_BASE_URL", "ANTHROPIC_VERTEX_PROJECT_ID", "CLOUD_ML_REGION"],
  "GOOGLE_APPLICATION_CREDENTIALS",
  ...[
    "CLAUDE_CODE_USE_FOUNDRY",
    "ANTHROPIC_FOUNDRY_API_KEY",
    "ANTHROPIC_FOUNDRY_BASE_URL",
    "ANTHROPIC_FOUNDRY_RESOURCE",
  ],
];

/**
 * The person's own settings can hold a key or a provider switch, so they are left out like the repository's.
 * The `env` of ~/.claude.json applies even then, and only a setting overrides it.
 */
function settingsFlags(billing: Billing, walled: Confined | undefined): string[] {
  if (billing === "api-key" && !walled) return ["--setting-sources", "user"];
  const blanked = billing === "api-key" ? [] : billedVariables(KEYS_AND_PROVIDERS);
  const env = { ...Object.fromEntries(blanked.map((name) => [name, ""])), ...walled?.settings.env };
  return ["--setting-sources", "", "--settings", JSON.stringify({ ...walled?.settings, env })];
}
