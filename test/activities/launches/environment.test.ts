import { expect, test } from "vitest";
import { agentNamed } from "../../../activities/agents/agents.ts";
import { billedVariables, launchEnvironment, withheldVariables } from "../../../activities/launches/environment.ts";

const { variables } = agentNamed("claude");
const PLAIN = ["PATH", "HOME", "LC_ALL", "https_proxy", "CARGO_HOME"];
const LOGIN = ["CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_BASE_URL"];
const BILLED = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_USE_BEDROCK"];
const AUTHORITY = ["GH_TOKEN", "GITHUB_TOKEN", "SSH_AUTH_SOCK", "GIT_ASKPASS", "GIT_CONFIG_COUNT", "TEMPORAL_ADDRESS"];
const ALL = [...PLAIN, ...LOGIN, ...BILLED, ...AUTHORITY, "DATABASE_URL"];
const passed = (names) => Object.keys(launchEnvironment(Object.fromEntries(ALL.map((name) => [name, "x"])), names));

test("a check gets the allow-list and what the person named, but never their authority", () => {
  expect(passed(["DATABASE_URL", "UNSET", ...AUTHORITY])).toEqual([...PLAIN, "DATABASE_URL"]);
});

test("an agent gets its login, and keys only under api-key billing", () => {
  expect(passed(variables("subscription"))).toEqual([...PLAIN, ...LOGIN]);
  expect(passed(variables("api-key"))).toEqual([...PLAIN, ...LOGIN, ...BILLED]);
});

test("names that would get round the wall are picked out", () => {
  expect(billedVariables(ALL)).toEqual(BILLED);
  expect(withheldVariables(ALL)).toEqual([...LOGIN, ...AUTHORITY]);
});
