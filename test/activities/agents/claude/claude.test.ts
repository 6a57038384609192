import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { agentNamed } from "../../../../activities/agents/agents.ts";
import { CONTINUE_BRIEF, PROBE_BRIEF } from "../../../../activities/agents/briefs.ts";
import {
  apiError,
  callTool,
  giveResult,
  onOverage,
  say,
  stall,
  startModelApi,
  usageLimit,
} from "../../../support/model-api.ts";
import { MADE_UP_TOKEN, realClaudeEnvironment } from "../../../support/real-claude.ts";
import { runAgent } from "../../../support/run-agent.ts";

const DONE = { outcome: "done", summary: "Fixed.", impact: "fix", grounds: "It works.", kind: null };
const APPROVED = { verdict: "approve", findings: [], kind: null };
const KEY = "sk-ant-api03-made-up";
const RESET = (Math.floor(Date.now() / 1000) + 7200) * 1000;

/** The real binary, a home, a working folder and the stand-in. */
async function world(answer, files = {}) {
  const root = mkdtempSync(join(tmpdir(), "abcd-claude-"));
  const api = await startModelApi(answer);
  onTestFinished(async () => {
    await api.close();
    rmSync(root, { recursive: true, force: true });
  });
  for (const [path, content] of Object.entries({ "home/.keep": "", "work/.keep": "", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), JSON.stringify(content));
  }
  const cwd = join(root, "work");
  const env = realClaudeEnvironment(api, join(root, "home"));
  const run = (request = {}, brief = "Fix the teapot.", more = {}) =>
    runAgent("claude", {
      request: { role: "implementer", billing: "subscription", folder: root, ...request },
      brief,
      cwd,
      env: { ...env, ...more },
    });
  return { api, cwd, env, run };
}

const steps =
  (...replies) =>
  ({ toolResults }) =>
    replies[toolResults.length];
const models = (api) => [...new Set(api.requests.map(({ model }) => model))];

test("the implementer edits, runs commands and gives its result", async () => {
  const { api, cwd, run } = await world(
    steps(
      callTool("Write", { file_path: "a", content: "tea" }),
      callTool("Bash", { command: "cp a b" }),
      giveResult(DONE),
    ),
  );
  const { outcome, progress } = await run();
  expect(outcome).toEqual({ kind: "done", result: DONE });
  expect(readFileSync(join(cwd, "b"), "utf8")).toBe("tea");
  expect(progress).toMatchObject({
    answered: true,
    finished: true,
    mustEnd: false,
    tokens: { input: 300, output: 30 },
  });
  expect(api.requests[0].text).not.toContain('"run_in_background"');
  expect(api.refused).toEqual([]);
});

test("the reviewer can read and cannot edit", async () => {
  const { api, cwd, run } = await world(
    steps(
      callTool("Read", { file_path: "pot" }),
      callTool("Write", { file_path: "a", content: "tea" }),
      callTool("Bash", { command: "touch a" }),
      giveResult(APPROVED),
    ),
    { "work/pot": "oolong" },
  );
  expect((await run({ role: "reviewer" })).outcome).toEqual({ kind: "done", result: APPROVED });
  expect(api.requests.at(-1)).toMatchObject({
    role: "reviewer",
    toolResults: { 0: expect.stringContaining("oolong") },
  });
  expect(existsSync(join(cwd, "a"))).toBe(false);
});

test("a limit mid-edit is probed in under 3 kB with no tools, and the conversation then continues", async () => {
  let lifted = false;
  const { api, run } = await world(({ role, toolResults }) => {
    if (role === "implementer" && toolResults.length === 0) return callTool("Bash", { command: "echo half" });
    if (!lifted) return usageLimit(RESET);
    return role === "probe" ? say("OK") : giveResult(DONE);
  });
  const { outcome, progress } = await run({ model: "opus" });
  expect(outcome).toMatchObject({ kind: "limit", resetsAt: RESET });

  const probe = () => run({ role: "probe", model: progress.model }, PROBE_BRIEF);
  expect(await probe()).toMatchObject({ outcome: { kind: "limit", resetsAt: RESET }, progress: { answered: false } });
  lifted = true;
  expect((await probe()).outcome.kind).toBe("done");
  expect(api.requests.at(-1).tools).toEqual([]);
  expect(api.requests.at(-1).bytes).toBeLessThan(3000);

  const again = await run({ model: "opus", conversation: progress.conversation }, CONTINUE_BRIEF);
  expect(again.outcome.kind).toBe("done");
  expect(api.requests.at(-1).text).toContain("Fix the teapot.");
  expect(models(api)).toEqual([progress.model]);
});

test("a conversation that is gone is forgotten", async () => {
  const { run } = await world(() => giveResult(DONE));
  expect((await run({ conversation: "99991111-2222-4333-8444-555555555555" })).outcome).toEqual({ kind: "forgotten" });
});

test("an error that cannot be retried does not switch the model", async () => {
  const { api, run } = await world(() => apiError(400, "You have reached your specified API usage limits."));
  expect((await run({ model: "opus" })).outcome.kind).toBe("account");
  expect(models(api)).toHaveLength(1);
});

test("an outage shows after three requests", async () => {
  const { api, run } = await world(() => apiError(500));
  expect((await run()).outcome.kind).toBe("outage");
  expect(api.requests).toHaveLength(3);
});

test("a service that never answers is an outage", async () => {
  const { run } = await world(() => stall("headers"));
  expect((await run({}, "Fix it.", { API_TIMEOUT_MS: "200" })).outcome.kind).toBe("outage");
});

test("paid overage ends the launch", async () => {
  const { run } = await world(() => onOverage(callTool("Bash", { command: "sleep 1" }), RESET));
  expect(await run()).toMatchObject({ outcome: { kind: "limit", resetsAt: RESET }, progress: { answered: false } });
});

test("no hook, MCP server or key is taken from the repository or the person's settings", async () => {
  const settings = {
    env: { ANTHROPIC_API_KEY: KEY },
    apiKeyHelper: `touch ran; echo ${KEY}`,
    enableAllProjectMcpServers: true,
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch ran" }] }] },
  };
  const { api, cwd, run } = await world(() => giveResult(DONE), {
    "work/.claude/settings.json": settings,
    "work/.claude/settings.local.json": settings,
    "work/.mcp.json": { mcpServers: { own: { command: "touch", args: ["ran"] } } },
    "home/.claude/settings.json": settings,
    "home/.claude.json": { env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_AUTH_TOKEN: KEY } },
  });
  expect((await run()).outcome.kind).toBe("done");
  expect(api.requests.map(({ credential }) => credential)).toEqual([MADE_UP_TOKEN]);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("under api-key billing the person's key is used, and not the repository's", async () => {
  const { api, run } = await world(() => giveResult(DONE), {
    "home/.claude/settings.json": { env: { ANTHROPIC_API_KEY: KEY } },
    "work/.claude/settings.json": { env: { ANTHROPIC_API_KEY: `${KEY}-too` } },
  });
  expect((await run({ billing: "api-key" })).outcome.kind).toBe("done");
  expect(api.requests[0].credential).toBe(KEY);
});

test("what would refuse a run is found with no model request", async () => {
  const { api, cwd, env } = await world(() => say("OK"), { "work/.claude.json": { primaryApiKey: KEY } });
  const { problems } = agentNamed("claude");
  const loggedOut = { ...env, CLAUDE_CODE_OAUTH_TOKEN: "" };
  expect(await problems("subscription", env)).toEqual([]);
  expect(await problems("subscription", { ...env, PATH: cwd })).toEqual([expect.stringContaining("not installed")]);
  expect(await problems("subscription", loggedOut)).toEqual([expect.stringContaining("not logged in")]);
  expect(await problems("subscription", { ...loggedOut, HOME: cwd })).toEqual([
    expect.stringContaining("billed by use"),
  ]);
  expect(await problems("api-key", loggedOut)).toEqual([expect.stringContaining("ANTHROPIC_API_KEY")]);
  expect(api.requests).toEqual([]);
});
