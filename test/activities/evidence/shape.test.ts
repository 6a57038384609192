import { expect, test } from "vitest";
import { publishable, shapeOf } from "../../../activities/evidence/shape.ts";

const shape = (...events) => shapeOf(events.map((event) => JSON.stringify(event)));

test("types, statuses, numbers and the error's own wording stay", () => {
  const wording = "You've hit your 5-hour limit · resets Jan 6, 4:50am (Europe/Rome)";
  const events = [
    { type: "system", subtype: "init", claude_code_version: "2.1.358" },
    { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: 1798876800, isUsingOverage: false } },
    {
      type: "assistant",
      error: "rate_limit",
      message: { model: "<synthetic>", content: [{ type: "text", text: wording }] },
    },
    { type: "result", is_error: true, api_error_status: 429, result: wording },
    { type: "turn.failed", error: { message: "You’ve hit your usage limit. Try again at Jan 6th, 2027 5:00 AM." } },
  ];
  expect(shape(...events)).toEqual(events);
});

test("prompts, model and tool text, ids, paths and unknown fields do not", () => {
  const call = { type: "tool_use", id: "private", input: { private: 1, type: "private" } };
  const shaped = shape(
    { type: "system", cwd: "/private", session_id: "private", novel: "private", nested: { private: 1 }, "/private": 1 },
    { type: "assistant", message: { model: "m", content: [{ type: "text", text: "private" }, call] } },
    { type: "user", message: { content: [{ type: "tool_result", is_error: true, content: "private" }] } },
    { type: "result", is_error: false, result: "private", structured_output: { status: "private" } },
    { type: "item.completed", item: { type: "agent_message", text: "private" } },
    "private",
  );
  expect(shaped).toHaveLength(6);
  expect(JSON.stringify(shaped)).not.toContain("private");
});

test("only the last twelve events are kept", () => {
  const events = Array.from({ length: 20 }, (_, turn) => ({ turn }));
  expect(shape(...events)).toEqual(events.slice(8));
});

test.for([
  "/home/ada/code/app.ts",
  "ada@example.com",
  "(192.0.2.17:8787)",
  "https://gateway.example/v1",
  "gateway.example",
  "99991111-2222-4333-8444-555555555555",
  "req_011CXk9",
  "password: hunter",
  `sk-ant-${"x".repeat(30)}`,
])("%s is left out of an error's wording", (detail) => {
  expect(publishable(`API Error: 500 at ${detail} today`)).toMatch(/^API Error: 500 at (…|\[redacted\]) today$/);
});
