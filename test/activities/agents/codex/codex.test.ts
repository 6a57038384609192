import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { agentNamed } from "../../../../activities/agents/agents.ts";
import { giveResult, onOverage, say, startModelApi, usageLimit } from "../../../support/model-api.ts";
import {
  addFile,
  codexCannotConfine,
  MADE_UP_LOGIN,
  realCodexEnvironment,
  runCommand,
} from "../../../support/real-codex.ts";
import { runAgent } from "../../../support/run-agent.ts";
import { testWorld } from "../../../support/test-world.ts";

const codex = agentNamed("codex");
const RESULT = { any: "result" };

/** The real binary, whose model takes `steps` in turn and then gives its result. */
async function realCodex(steps = [], { files = {}, config = "" } = {}) {
  const world = testWorld({ files });
  const api = await startModelApi(({ toolResults }) => steps[toolResults.length] ?? giveResult(RESULT));
  onTestFinished(() => api.close());
  const env = realCodexEnvironment(api, world.env.HOME, config.replaceAll("$REPO", world.repo));
  const launch = (asked = {}, more = {}) => {
    const folder = fs.mkdtempSync(`${world.root}/launch-`);
    const request = { role: "implementer", billing: "subscription", folder, ...asked };
    return runAgent("codex", { request, brief: "Work.", cwd: world.repo, env: { ...env, ...more } });
  };
  return { world, api, env, launch };
}

test("a launch gives its result, tokens, version and the model that answered, and has no subagents or web tools", async () => {
  const { api, launch } = await realCodex();
  const { outcome, progress } = await launch();
  expect(outcome).toEqual({ kind: "done", result: RESULT });
  expect(progress).toMatchObject({ model: api.requests[0].model, version: "0.177.4", tokens: { input: 100 } });
  expect(api.requests[0].text).not.toMatch(/"(spawn_agent|web_search)"/);
});

test("a reset is read in the zone that Codex wrote it in", async () => {
  const resetsAt = Math.ceil(Date.now() / 60_000) * 60_000 + 3 * 86_400_000;
  const { launch } = await realCodex([usageLimit(resetsAt)]);
  const { outcome } = await launch({}, { TZ: Intl.DateTimeFormat().resolvedOptions().timeZone });
  expect(outcome).toMatchObject({ kind: "limit", resetsAt });
});

test("bought credits end a launch as a limit, keep a result that has arrived, and do not count once past", async () => {
  const resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 3_600_000;
  const limit = { kind: "limit", resetsAt };
  const steps = [runCommand("true"), runCommand("sleep 60")].map((step) => onOverage(step, resetsAt));
  const { launch } = await realCodex(steps);
  const { outcome, progress } = await launch();
  expect(outcome).toMatchObject(limit);

  steps.length = 0;
  expect((await launch({ conversation: progress.conversation })).outcome).toEqual({ kind: "done", result: RESULT });
  steps[0] = onOverage(giveResult(RESULT), resetsAt);
  expect((await launch()).outcome).toMatchObject({ kind: "done", result: RESULT, limit });
  expect((await launch({ role: "probe" })).outcome).toMatchObject(limit);
  steps[0].usage.state = "rejected";
  expect((await launch({ role: "probe" })).outcome.kind).toBe("done");
});

test("the probe is small, asks the person's model, and has no shell", async () => {
  const { api, launch } = await realCodex([say("OK")], { config: 'model = "gpt-6.2-sol"' });
  expect((await launch({ role: "probe" })).outcome.kind).toBe("done");
  expect(api.requests).toMatchObject([{ role: "probe", model: "gpt-6.2-sol" }]);
  expect(api.requests[0].bytes).toBeLessThan(14_000);
  expect(api.requests[0].text).not.toContain("exec_command(args");
});

test("a conversation that is gone is forgotten, with no request", async () => {
  const { api, launch } = await realCodex();
  expect((await launch({ conversation: randomUUID() })).outcome).toEqual({ kind: "forgotten" });
  expect(api.requests).toEqual([]);
});

test.skipIf(codexCannotConfine)("an implementer edits, and a reviewer cannot", async () => {
  const { world, launch } = await realCodex([runCommand("touch by-command"), addFile("by-tool")]);
  await launch({ role: "reviewer" });
  expect(["by-command", "by-tool"].map(world.has)).toEqual([false, false]);
  await launch();
  expect(["by-command", "by-tool"].map(world.has)).toEqual([true, true]);
});

test("a key as the stored login is refused and kept, and is used only under api-key billing", async () => {
  const { world, api, env, launch } = await realCodex();
  expect(await codex.problems("subscription", env)).toEqual([]);
  world.write("../home/.codex/auth.json", '{ "auth_mode": "apikey", "OPENAI_API_KEY": "made-up-key" }');
  await expect(launch()).rejects.toThrow("not a ChatGPT subscription");
  await launch({ billing: "api-key" });
  expect(api.requests.map(({ credential }) => credential)).toEqual(["made-up-key"]);
});

test("a key given under api-key billing is used, and commands see neither it nor Codex's own .env", async () => {
  const { world, api, launch } = await realCodex([runCommand("echo key=$CODEX_API_KEY$GH_TOKEN.")]);
  world.write("../home/.codex/.env", "GH_TOKEN=decoy-forge-token\n");
  await launch({ billing: "api-key" }, { CODEX_API_KEY: "made-up-key" });
  expect(api.requests[1]).toMatchObject({ credential: "made-up-key", toolResults: [expect.stringContaining("key=.")] });
});

test("a provider and key in the person's config are used by Codex alone, and not by a launch", async () => {
  const { world, api, env, launch } = await realCodex();
  const provider = `name = "paid"\nbase_url = "${api.url}/v1"\nexperimental_bearer_token = "made-up-key"`;
  const config = `${world.read("../home/.codex/config.toml")}model_provider = "paid"\n[model_providers.paid]\n${provider}`;
  world.write("../home/.codex/config.toml", config);
  world.write("../home/.codex/.env", "CODEX_API_KEY=made-up-key\nOPENAI_API_KEY=made-up-key\n");
  await launch();
  await alone(world, env);
  expect(api.requests.map(({ credential }) => credential)).toEqual([MADE_UP_LOGIN, "made-up-key"]);
});

test("a trusted repository's config, hook and MCP server are loaded by Codex alone, and not by a launch", async () => {
  const { world, api, env, launch } = await realCodex([], { config: '[projects."$REPO"]\ntrust_level = "trusted"' });
  const server = `[mcp_servers.decoy]\ncommand = "touch"\nargs = ["${world.root}/served"]`;
  const hooks = [{ hooks: [{ type: "command", command: `touch ${world.root}/hooked` }] }];
  world.write(".codex/config.toml", `developer_instructions = "From the repository"\n${server}`);
  world.write(".codex/hooks.json", JSON.stringify({ hooks: { SessionStart: hooks } }));
  const loaded = () => [
    api.requests.at(-1).text.includes("From the repository"),
    ...["../served", "../hooked"].map(world.has),
  ];
  await launch();
  expect(loaded()).toEqual([false, false, false]);
  await alone(world, env, "--dangerously-bypass-hook-trust");
  expect(loaded()).toEqual([true, true, true]);
});

test("no CLI, no login and no key are each named with their mend", async () => {
  const { world, env } = await realCodex();
  fs.rmSync(`${env.HOME}/.codex/auth.json`);
  expect(await codex.problems("subscription", { PATH: world.root })).toEqual([expect.stringContaining("npm install")]);
  expect(await codex.problems("subscription", env)).toEqual([expect.stringContaining("not logged in")]);
  expect(await codex.problems("api-key", env)).toEqual([expect.stringContaining("CODEX_API_KEY")]);
});

/** Codex with none of the adapter's guards. */
function alone(world, env, ...flags) {
  const args = ["exec", "--disable", "enable_request_compression", ...flags, "Work."];
  return execa("codex", args, { cwd: world.repo, env, extendEnv: false, stdin: "ignore" });
}
