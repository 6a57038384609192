// Stands in for `claude` in `abcd demo`. It calls no model, and speaks Claude Code's stream.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { moduleOf, SAMPLE_ISSUES, testOf } from "./sample.ts";

const LIMIT_SECONDS = 6;
const { ABCD_ROLE: role, ABCD_ISSUE: id = "" } = process.env;
const session_id = randomUUID();
const usage = { input_tokens: 0, output_tokens: 0 };

if (process.argv[2] === "--version") console.log("2.1.358 (scripted)");
else if (process.argv[2] === "auth") console.log(JSON.stringify({ loggedIn: true, authMethod: "claude.ai" }));
else await act(readFileSync(0, "utf8"));

async function act(brief: string): Promise<void> {
  emit({ type: "system", subtype: "init", model: "scripted", apiKeySource: "none" });
  const issue = SAMPLE_ISSUES[id];
  if (!issue) return finish();
  const [file, test] = [`${issue.name}.mjs`, `${issue.name}.test.mjs`];
  await use("Read", file);
  if (role === "reviewer") {
    const findings = existsSync(test) ? [] : [`${file} has no test that would fail without the change.`];
    return finish({ verdict: findings.length > 0 ? "changes" : "approve", findings, kind: null });
  }
  const result = { impact: "fix", grounds: `${test} passes; its failure would show this wrong.` };
  if (!issue.fixed) {
    return finish({
      ...result,
      outcome: "handback",
      kind: "user-visible",
      summary: "How much should shipping cost? The issue names no price.",
    });
  }

  const isFirstTry = !readFileSync(file, "utf8").includes(issue.fixed);
  await use("Edit", file);
  writeFileSync(file, moduleOf(issue.name, issue.fixed));
  if (isFirstTry && id === "iss-2") return meetLimit();
  if (isFirstTry && id === "iss-3") await sleep(3_600_000);
  if (id !== "iss-1" || brief.includes("has no test")) {
    await use("Write", test);
    writeFileSync(test, testOf(issue));
  }
  finish({ ...result, outcome: "done", kind: null, summary: `${issue.remedy}.` });
}

async function use(name: string, file_path: string): Promise<void> {
  emit({
    type: "assistant",
    message: { model: "scripted", usage, content: [{ type: "tool_use", name, input: { file_path } }] },
  });
  await sleep(400);
}

function meetLimit(): void {
  const resetsAt = Math.ceil(Date.now() / 1000) + LIMIT_SECONDS;
  emit({ type: "rate_limit_event", rate_limit_info: { status: "rejected", rateLimitType: "five_hour", resetsAt } });
  emit({ type: "result", is_error: true, api_error_status: 429, result: "You've hit your 5-hour limit" });
  process.exitCode = 1;
}

function finish(structured_output?: object): void {
  emit({ type: "result", subtype: "success", is_error: false, num_turns: 1, result: "OK", structured_output });
}

function emit(event: object): void {
  console.log(JSON.stringify({ ...event, session_id }));
}
