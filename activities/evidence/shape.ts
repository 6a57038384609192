import { stripVTControlCharacters } from "node:util";
import { parseJson } from "../agents/json-line.ts";
import { redact } from "./redact.ts";

const EVENTS = 12;
const DEPTH = 6;
const WIDTH = 60;

/** A stream's last events, safe for a public bug report. Only what is allowed below stays. */
export function shapeOf(lines: string[]): unknown[] {
  return lines
    .filter((line) => line.trim())
    .slice(-EVENTS)
    .map((line) => {
      const event = parseJson(line);
      return isRecord(event) ? shapeOfRecord(event, isErrorReport(event), DEPTH) : elided(line);
    });
}

/** An error's own wording, with only its plain words, small numbers, times and zones left in. */
export function publishable(text: string): string {
  return redact(stripVTControlCharacters(text.slice(0, 20_000)))
    .slice(0, 500)
    .replace(/\b(?:Bearer|password|token|key|secret)[:=] ?\S+/gi, "…")
    .split(/\s+|(?<=[{,])(?=")|(?<=":)/)
    .filter(Boolean)
    .map((word) => (PLAIN.test(word.replace(/^[("'`[{]+|[)"'`\]}.,;:!?]+$/g, "")) ? word : "…"))
    .join(" ")
    .replace(/…( …)+/g, "…");
}

const PLAIN = new RegExp(
  `^(?:${[
    /[·∙&-]?/,
    /(?:--?|\/(?=login$))?(?:\d{1,2}-)?(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15}|OAuth|ChatGPT)(?:['’_-][a-z]{1,15}){0,4}/,
    /\$?\d{1,4}(?:\.\d{1,4}){0,2}(?:st|nd|rd|th|m?s|[mh%])?/,
    /\d{1,2}(?::\d\d){0,2}(?:[ap]m)?/,
    /\d{4}-\d\d-\d\d(?:T[\d:.]{5,12}Z)?/,
    /reached\|\d{10}/,
    /(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific)(?:\/[A-Z][A-Za-z_-]{1,20}){1,2}/,
  ]
    .map((form) => form.source)
    .join("|")})$`,
);

/** Keys whose value is one of the CLI's own names for something. */
const LABEL =
  /^(type|subtype|role|status|error|code|trigger|api_error|api_error_type|limit_kind|rateLimitType|rate_limit_type|overageStatus|overageDisabledReason|(stop|terminal|startup_failure)_reason|(original_|fallback_)?model|apiKeySource|claude_code_version|version)$/;
/** Keys that, in an error report, hold its wording. */
const WORDING = /^(result|errors|message|text)$/;
/** Keys whose objects are the CLI's own. Any other may be a tool's input or output, whose very keys are private. */
const STRUCTURE =
  /^(message|content|item|error|usage|usage_limit|no_response|rate_limit_info|api_error_params|unifiedWindows|five_hour|seven_day\w*)$/;

function shapeOfRecord(record: Record<string, unknown>, isError: boolean, depth: number): Record<string, unknown> {
  const entries = Object.entries(record).filter(
    ([key]) => /^[A-Za-z_]{1,40}$/.test(key) && !/(^|_)(uu|p)?id$/.test(key),
  );
  return Object.fromEntries(
    entries.slice(0, WIDTH).map(([key, value]) => [key, shapeOfValue(key, value, isError, depth)]),
  );
}

function shapeOfValue(key: string, value: unknown, isError: boolean, depth: number): unknown {
  if (typeof value === "string") {
    if (LABEL.test(key) && /^[\w.<>[\]-]{1,48}$/.test(value)) return redact(value);
    return isError && WORDING.test(key) ? publishable(value) : elided(value);
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0 || !(STRUCTURE.test(key) || (isError && key === "errors"))) return "(left out)";
  if (isRecord(value)) return shapeOfRecord(value, isError, depth - 1);
  return Object.values(value)
    .slice(0, EVENTS)
    .map((item) => shapeOfValue(key, item, isError, depth - 1));
}

/** Whether the CLI itself is reporting an error, as opposed to passing on a model's or a tool's words. */
function isErrorReport({ type, is_error, message }: Record<string, unknown>): boolean {
  if (type === "result") return is_error === true;
  return type === "error" || type === "turn.failed" || (isRecord(message) && message.model === "<synthetic>");
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function elided(text: string): string {
  return `(${text.length} characters)`;
}
