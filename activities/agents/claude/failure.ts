import { oneLine } from "../../text.ts";
import type { AgentRequest, Outcome } from "../agent.ts";
import { readReset } from "../reset.ts";

export const INSTALL = "Install or update it: npm install -g @anthropic-ai/claude-code";
export const LOG_IN = "Log in with your subscription: claude auth login";

/** What the CLI itself reported of a launch that did not succeed. It never holds the words of a model or a tool. */
export interface Failure {
  wording: string;
  /** Its names for the cause, such as `rate_limit` and `usage_limit_reached`. */
  codes: (string | undefined)[];
  status?: number;
  /** The usage limit that its events showed standing. */
  limit?: { resetsAt: number | null };
}

const LIMIT =
  /^(You['’]ve (hit|reached) your|You['’]re out of|Your org is out of)|^[\w -]{0,20}(usage|hour|session|weekly|Opus|Sonnet) limit reached/i;
const SPEND_CAP =
  /spend(ing)? (limit|cap)|monthly (usage )?limit|specified .{0,20}usage limits|credit balance|usage credits/i;
const NO_LOGIN = /not logged in|please run \/login|invalid api key|failed to authenticate/i;
const NO_ANSWER = /^API Error: .{0,40}(connect|timeout|timed out|stalled|overloaded)|^Request timed out/i;
const LOGIN_CODES = ["authentication_failed", "oauth_org_not_allowed", "cloud_credential_error"];
const BILLING_CODES = ["billing_error", "account_on_hold", "verification_required"];

/** Codes and statuses decide. Wordings serve where those are missing or say too little. */
export function classify(failure: Failure, request: AgentRequest, at: number): Outcome {
  const { wording, codes } = failure;
  const has = (...names: string[]): boolean => names.some((name) => codes.includes(name));
  const status = failure.status ?? Number(/^API Error:? \(?(\d{3})\b/.exec(wording)?.[1] ?? 0);
  const reason = oneLine(wording);

  const mayBeLimit = status === 429 || status === 0;
  const limited = has("usage_limit_reached") || (mayBeLimit && (failure.limit !== undefined || LIMIT.test(wording)));
  const resetsAt = limited ? (failure.limit?.resetsAt ?? readReset(wording, at)) : null;
  if (resetsAt === null && (has(...BILLING_CODES) || status === 402 || SPEND_CAP.test(wording))) {
    return { kind: "account", reason: `${reason} · See to the account's credit or spend cap` };
  }
  if (limited) return { kind: "limit", reason, resetsAt };

  if (
    has("resume_target_not_found", "prompt_too_long") ||
    /^(No conversation found|Prompt is too long)/i.test(wording)
  ) {
    return request.conversation ? { kind: "forgotten" } : { kind: "failed", reason };
  }
  if (status === 429 || (status === 0 && has("rate_limit"))) return { kind: "outage", reason, suspect: true };
  if (
    status >= 500 ||
    status === 408 ||
    has("server_error", "overloaded") ||
    (status === 0 && NO_ANSWER.test(wording))
  ) {
    return { kind: "outage", reason };
  }
  if (has(...LOGIN_CODES) || status === 401 || status === 403 || NO_LOGIN.test(wording)) {
    const mend = request.billing === "api-key" ? "Check the API key" : LOG_IN;
    return { kind: "account", reason: `${reason} · ${mend}`, refusal: true };
  }
  if (has("model_not_found")) {
    return { kind: "account", reason: `${reason} · Name another with --model`, refusal: true };
  }
  // The conversation may be what it refuses, as after a change of account. If not, a new one will show that.
  if (has("cannot_start") && request.conversation) return { kind: "forgotten" };
  if (has("cannot_start"))
    return { kind: "account", reason: `Claude Code cannot run as asked: ${reason}`, refusal: true };
  return { kind: "failed", reason };
}
