import { afterEach, expect, test, vi } from "vitest";
import { redact } from "../../../activities/evidence/redact.ts";

afterEach(() => vi.unstubAllEnvs());

const BODY = "a1B2".repeat(9);
const edge = (which) => `-----${which} RSA PRIVATE KEY-----`;

test.for([
  [`key sk-ant-oat01-${BODY}.`, "key [redacted]."],
  [`"one\\nghp_${BODY}"`, '"one\\n[redacted]"'],
  [`\u001b[31mnpm_${BODY}`, "\u001b[31m[redacted]"],
  [`eyJ${BODY}.${BODY}.${BODY} ok`, "[redacted] ok"],
  ["postgres://me:p@ss@db.example/app", "postgres://[redacted]@db.example/app"],
  [`https://example.com/?access_token=${BODY}&a=1`, "https://example.com/?access_token=[redacted]&a=1"],
  [`Authorization: Bearer ${BODY}`, "Authorization: Bearer [redacted]"],
  [`a\n${edge("BEGIN")}\n${BODY}\n${BODY}==\n${edge("END")}\nb`, "a\n[redacted]\nb"],
  [`${edge("BEGIN")}\n${BODY}`, "[redacted]"],
])("a secret is taken out of %j", ([text, redacted]) => expect(redact(text)).toBe(redacted));

test.for([
  "commit 3f786850e387550fdab836ed7e6dc881de23001b in src/task-ant-colony-simulation.ts",
  "ssh://git@example.com/a.git https://example.com/@scope/name",
  "expected token to equal password",
])("%j is left alone", (text) => expect(redact(text)).toBe(text));

test("the values of this process's secret variables are taken out, and no others", () => {
  vi.stubEnv("DEPLOY_TOKEN", "correct.horse(battery");
  vi.stubEnv("USE_TOKEN", "true");
  vi.stubEnv("TOKEN_FILE", "/run/somewhere");
  expect(redact("correct.horse(battery true /run/somewhere")).toBe("[redacted] true /run/somewhere");
});

// Quadratic work on any of these would outlast the test's timeout.
test.for(["eyJ-", "eyJa", "://a:", "a", "?key", "-----BEGIN "])("megabytes of %j pass through", (unit) => {
  const text = unit.repeat(1_000_000);
  expect(redact(text) === text).toBe(true);
});
