import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { agentNamed } from "../../../../activities/agents/agents.ts";

const claude = agentNamed("claude");
const NOW = Date.parse("2027-01-02T05:45Z");
const EIGHT = Date.parse("2027-01-02T08:00Z");
const HUNG = { code: null, endedBy: "deadline" };
const ENDED = { code: null, endedBy: "runner" };
const CLEAN = { code: 0 };
const PROBE = { role: "probe" };
const KEY = { billing: "api-key" };

function stream(name) {
  return readFileSync(new URL(`../../../fixtures/streams/claude-${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");
}

function read(events, exit = {}, request = {}) {
  const reader = claude.reader({ role: "reviewer", billing: "subscription", folder: "", ...request });
  for (const event of events) reader.read(typeof event === "string" ? event : JSON.stringify(event));
  return { ...reader.progress, outcome: reader.outcome({ code: 1, endedBy: null, stderr: "", at: NOW, ...exit }) };
}

const said = (text, id = "one") => ({
  type: "assistant",
  message: { id, model: "m", content: [{ type: "text", text }] },
});
const usage = (info) => ({ type: "rate_limit_event", rate_limit_info: info });
const succeeded = (fields = { structured_output: {} }) => ({
  type: "result",
  is_error: false,
  num_turns: 1,
  ...fields,
});
const errored = (result) => ({ type: "result", is_error: true, result });
const overage = usage({ status: "rejected", isUsingOverage: true, resetsAt: EIGHT / 1000 });

// Trimmed output of the real CLI against a mock API. The outcomes are model-labelled.
test.for([
  ["schema-ok", { kind: "done", result: { verdict: "pass" } }, CLEAN],
  ["schema-never-called", { kind: "failed" }, CLEAN],
  ["schema-invalid", { kind: "failed" }],
  ["sig-int", { kind: "failed" }, CLEAN],
  ["probe-success", { kind: "done" }, CLEAN, PROBE],
  ["resume-after-sigkill", { kind: "done" }, CLEAN, PROBE],
  ["limit-warning-success", { kind: "done" }, CLEAN, PROBE],
  ["limit-words-in-success", { kind: "done" }, CLEAN, PROBE],
  ["limit-in-subagent", { kind: "done" }, CLEAN, PROBE],
  ["limit-overage-success", { kind: "limit", resetsAt: EIGHT }, CLEAN, PROBE],
  ["limit-5h", { kind: "limit", resetsAt: EIGHT }],
  ["limit-midrun", { kind: "limit", resetsAt: EIGHT }],
  ["limit-weekly", { kind: "limit", resetsAt: Date.parse("2027-01-06T05:00Z") }],
  ["limit-5h-noreset", { kind: "limit", resetsAt: null }],
  ["limit-past-reset", { kind: "limit", resetsAt: Date.parse("2027-01-02T04:00Z") }],
  ["limit-watchdog-env", { kind: "limit", resetsAt: EIGHT }, HUNG],
  ["v1.0.59-limit-5h", { kind: "limit", resetsAt: EIGHT }],
  ["v2.1.117-limit-5h", { kind: "limit", resetsAt: EIGHT }],
  ["err-429-sub-noheaders", { kind: "outage", suspect: true }],
  ["err-500", { kind: "outage" }, {}, KEY],
  ["v1.0.59-err-529", { kind: "outage" }],
  ["probe-refused", { kind: "outage" }, {}, PROBE],
  ["probe-stall", { kind: "outage" }, {}, PROBE],
  ["default-retries-stall-headers", { kind: "outage" }, ENDED, KEY],
  ["default-retries-stall-headers", { kind: "hang" }, HUNG, KEY],
  ["err-401-token", { kind: "account", reason: expect.stringContaining("claude auth login") }],
  ["v1.0.59-err-401-token", { kind: "account" }],
  ["err-nologin", { kind: "account", refusal: true }],
  ["err-model", { kind: "account", refusal: true, reason: expect.stringContaining("--model") }, {}, KEY],
  ["err-credit", { kind: "account", reason: expect.stringContaining("credit") }, {}, KEY],
  ["err-spend-cap", { kind: "account", reason: expect.stringContaining("spend cap") }, {}, KEY],
  ["auth-key-and-token", { kind: "account", reason: expect.stringContaining("ANTHROPIC_API_KEY") }, CLEAN, PROBE],
  ["err-toolong", { kind: "failed" }, {}, KEY],
  ["err-toolong", { kind: "forgotten" }, {}, { ...KEY, conversation: "c" }],
  ["resume-unknown", { kind: "forgotten" }, {}, { conversation: "c" }],
  ["resume-unknown", { kind: "failed" }],
])("the stream %s comes to %o", ([name, outcome, exit, request]) => {
  expect(read(stream(name), exit, request).outcome).toMatchObject(outcome);
});

describe("a limit", () => {
  const banner = "You've hit your limit · resets 8am (UTC)";

  test("is never read from what the model or a tool said", () => {
    const talk = [said(banner), { type: "user", message: { content: [{ type: "tool_result", content: banner }] } }];
    expect(read([...talk, succeeded()], CLEAN).outcome.kind).toBe("done");
    expect(read([...talk, succeeded({ result: banner })], CLEAN).outcome.kind).toBe("failed");
    expect(read(talk, HUNG).outcome.kind).toBe("hang");
    expect(read(talk).outcome.kind).toBe("failed");
  });

  test.for([
    { status: "allowed", overageStatus: "rejected", rateLimitType: "five_hour", resetsAt: 1 },
    { status: "allowed_warning", utilization: 0.99, rateLimitType: "five_hour", resetsAt: 1 },
  ])("is not $status usage", (info) => {
    expect(read([said("hm"), usage(info)], HUNG)).toMatchObject({ mustEnd: false, outcome: { kind: "hang" } });
  });

  test("whose banner is a reviewer's only output is a wait, not an approval", () => {
    const synthetic = {
      type: "assistant",
      message: { model: "<synthetic>", content: [{ type: "text", text: banner }] },
    };
    for (const events of [[banner], [synthetic, succeeded({ result: banner })]]) {
      expect(read(events, CLEAN)).toMatchObject({ answered: false, outcome: { kind: "limit", resetsAt: EIGHT } });
    }
  });

  test.for([
    ["Claude usage limit reached. Your limit will reset at 3pm (America/Bogota).", "limit"],
    ["5-hour limit reached ∙ resets 2am", "limit"],
    ["You're out of extra usage · resets Feb 4, 8pm (Europe/Budapest)", "limit"],
    ["You’ve reached your Opus limit", "limit"],
    ["You've hit your monthly spend limit", "account"],
    ["You're out of usage credits", "account"],
    ["API Error: Stream idle timeout - no chunks received", "outage"],
    ["API Error: 400 tools.0.timeout: bad value", "failed"],
    ["Context limit reached", "failed"],
  ])("with only its wording to go by: %s is %s", ([wording, kind]) => {
    expect(read([errored(wording)]).outcome.kind).toBe(kind);
  });
});

describe("another route", () => {
  test("paid overage ends the launch, and its answer never counts as one", () => {
    const events = [said("a"), { type: "user" }, said("b"), overage];
    expect(read(events, ENDED)).toMatchObject({ answered: false, mustEnd: true, outcome: { kind: "limit" } });
  });

  test("a result that arrived on overage is kept", () => {
    expect(read([said("a"), overage, succeeded()], ENDED).outcome).toMatchObject({
      kind: "done",
      limit: { resetsAt: EIGHT },
    });
  });

  test("a switch of model ends the launch, and its result is not taken", () => {
    const fallback = { type: "system", subtype: "model_fallback", trigger: "overloaded", fallback_model: "other" };
    expect(read([fallback, said("a"), succeeded()], ENDED)).toMatchObject({
      mustEnd: true,
      outcome: { kind: "outage" },
    });
  });

  test("a key ends the launch only under subscription billing", () => {
    expect(read(stream("auth-key-and-token")).mustEnd).toBe(true);
    expect(read(stream("auth-key-and-token"), CLEAN, KEY).mustEnd).toBe(false);
  });
});

test("quick retries are left to the CLI, and slow ones end the launch", () => {
  const retry = (delay, time) => ({
    type: "system",
    subtype: "api_retry",
    retry_delay_ms: delay,
    written_at: `2027-01-02T05:00:${time}Z`,
  });
  const init = { type: "system", subtype: "init", written_at: "2027-01-02T05:00:00Z" };
  expect(read([init, retry(500, "01"), retry(1000, "02")]).mustEnd).toBe(false);
  expect(read([init, retry(500, "50")], ENDED)).toMatchObject({ mustEnd: true, outcome: { kind: "outage" } });
  expect(read([init, retry(30_000, "01"), retry(30_000, "31")]).mustEnd).toBe(true);
});

test("an answer counts before the launch ends, and an error never does", () => {
  expect(read([said("a"), usage({ status: "allowed" })]).answered).toBe(true);
  expect(read([said("a", "one"), said("b", "two")]).answered).toBe(true);
  expect(read([said("a")], {}, KEY).answered).toBe(true);
  expect(read(stream("err-500"), {}, KEY).answered).toBe(false);
});

test("a result is kept when the process stays alive after it, but not when it then crashes", () => {
  for (const exit of [ENDED, HUNG, { code: null }]) expect(read(stream("schema-ok"), exit).outcome.kind).toBe("done");
  expect(read(stream("schema-ok"), { code: 139 }).outcome.kind).toBe("failed");
});

test("the empty result that opens a resumed conversation is not its end", () => {
  expect(read([succeeded({ num_turns: 0 })]).finished).toBe(false);
});

test.for([{ code: 127 }, { code: 126 }, { stderr: "error: unknown option '--safe-mode'" }])(
  "a CLI that cannot run is a refusal: %o",
  (exit) => expect(read([], exit).outcome).toMatchObject({ kind: "account", refusal: true }),
);

test("events, fields and lines that are new to it change nothing", () => {
  const noise = fc.oneof(
    fc.string(),
    fc.json(),
    fc
      .dictionary(fc.constantFrom("message", "result", "usage", "is_error"), fc.jsonValue())
      .map((fields) => ({ ...fields, type: "new" })),
  );
  const events = stream("limit-midrun");
  fc.assert(
    fc.property(noise, fc.jsonValue(), (line, extra) => {
      expect(read(events.flatMap((event) => [{ ...JSON.parse(event), extra }, line]))).toEqual(read(events));
    }),
    { seed: 1 },
  );
});

test("reasons and descriptions are one line, with no secret or escape", () => {
  const text = `API Error: 500\n\u001b[2Jsk-ant-${"x".repeat(20)}`;
  expect(read([errored(text)]).outcome.reason).toBe("API Error: 500 [redacted]");
  const edit = { type: "tool_use", name: "Edit", input: { file_path: "src/app.ts" } };
  const event = { type: "assistant", message: { content: [{ type: "thinking" }, { type: "text", text }, edit] } };
  expect(claude.describe(JSON.stringify(event))).toEqual(["API Error: 500 [redacted]", "Edit src/app.ts"]);
});
