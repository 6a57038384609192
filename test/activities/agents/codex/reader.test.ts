import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { agentNamed } from "../../../../activities/agents/agents.ts";

const codex = agentNamed("codex");
/** Codex writes local times. */
const local = (time) => new Date(`2027-01-${time}`).getTime();
const CLEAN = { code: 0 };
const ENDED = { code: null, endedBy: "runner" };
const PROBE = { role: "probe" };
const CONTINUING = { conversation: "earlier" };

function stream(name) {
  return readFileSync(new URL(`../../../fixtures/streams/codex-${name}.jsonl`, import.meta.url), "utf8").split("\n");
}

function read(events, exit = {}, request = {}) {
  const reader = codex.reader({ role: "reviewer", billing: "subscription", folder: "", ...request });
  for (const event of events) reader.read(typeof event === "string" ? event : JSON.stringify(event));
  const outcome = reader.outcome({ code: 1, endedBy: null, stderr: "", at: local("02T05:45"), ...exit });
  return { ...reader.progress, outcome };
}

const item = (fields) => ({ type: "item.completed", item: fields });
const failed = (message) => ({ type: "turn.failed", error: { message } });

// Trimmed output of the real CLI against a mock API. The outcomes are model-labelled.
test.for([
  ["schema-ok", { kind: "done", result: { verdict: "pass" } }, CLEAN],
  ["schema-ok", { kind: "done" }, ENDED],
  ["schema-ok", { kind: "failed" }, { code: 139 }],
  ["schema-invalid", { kind: "failed" }, CLEAN],
  ["probe-success", { kind: "done" }, CLEAN, PROBE],
  ["err-recovers", { kind: "done" }, CLEAN, PROBE],
  ["limit-midrun", { kind: "limit", resetsAt: local("02T08:00") }],
  ["limit-weekly", { kind: "limit", resetsAt: local("06T05:00") }],
  ["limit-noreset", { kind: "limit", resetsAt: null }],
  ["err-429-no-retry-after", { kind: "outage", suspect: true }],
  ["err-500", { kind: "outage" }],
  ["err-503-overloaded", { kind: "outage" }],
  ["err-refused-bounded", { kind: "outage" }],
  ["default-retries-refused", { kind: "outage" }, ENDED],
  ["default-retries-stall-body", { kind: "outage" }, ENDED],
  ["err-401-chatgpt", { kind: "account", refusal: true }],
  ["err-nologin", { kind: "account", refusal: true }],
  ["err-quota", { kind: "account" }],
  ["err-toolong", { kind: "failed" }],
  ["sig-term", { kind: "failed" }],
  ["sig-term", { kind: "hang" }, { code: null, endedBy: "deadline" }],
])("%s comes to %o", ([name, outcome, exit, request]) => {
  expect(read(stream(name), exit, request).outcome).toMatchObject(outcome);
});

test("a retry that can take minutes ends the launch, and a quick one does not", () => {
  const names = ["default-retries-refused", "default-retries-stall-body", "err-recovers"];
  expect(names.map((name) => read(stream(name)).mustEnd)).toEqual([true, true, false]);
});

test("a new conversation in place of the one asked for is ended, and not remembered", () => {
  const seen = read(stream("resume-unknown-name"), CLEAN, CONTINUING);
  expect(seen).toMatchObject({ outcome: { kind: "forgotten" }, mustEnd: true, answered: false });
  expect(seen.conversation).toBeUndefined();
});

test("a conversation that has grown too long is forgotten", () => {
  expect(read(stream("err-toolong").slice(1), {}, CONTINUING).outcome).toEqual({ kind: "forgotten" });
});

test("a CLI that is missing or refuses its flags is for a person to mend", () => {
  for (const exit of [{ code: 127 }, { code: 2, stderr: "error: unexpected argument '--ignore-rules' found" }]) {
    expect(read([], exit).outcome).toMatchObject({ kind: "account", refusal: true });
  }
});

test("a limit's wording from the model or a tool is no limit", () => {
  const words = "You’ve hit your usage limit. Try again at 8:00 AM.";
  const events = [item({ type: "agent_message", text: words }), item({ type: "command_execution", message: words })];
  expect(read(events).outcome.kind).toBe("failed");
  expect(read([...events, failed(words.replace("’", "'"))]).outcome.kind).toBe("limit");
});

test("a warning is no answer, and a switch of model ends the launch", () => {
  expect(read([item({ type: "error", message: "Falling back" })])).toMatchObject({ answered: false, mustEnd: false });
  expect(read([item({ type: "error", message: "model rerouted: a -> b" })]).mustEnd).toBe(true);
});

test("a stream is told as a person would read it", () => {
  const lines = [...stream("limit-midrun"), ...stream("schema-ok"), ...stream("sig-term"), "{"];
  expect(lines.flatMap(codex.describe)).toEqual([
    "Edit /repo/a.txt",
    expect.stringContaining("usage limit"),
    "Result: pass",
    expect.stringMatching(/^Run .*sleep 40/),
  ]);
});
