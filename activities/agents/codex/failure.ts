import { oneLine } from "../../text.ts";
import type { AgentRequest, Outcome } from "../agent.ts";
import { readReset } from "../reset.ts";

export const INSTALL = "Install or update it: npm install -g @openai/codex";
export const LOG_IN = "Log in with your subscription: codex login";

const LIMIT = /^You['’]ve (hit|reached) your|usage[ _]limit[ _](has been )?reached/i;
const SPEND_CAP = /^Quota exceeded|out of credits|spend(ing)? (limit|cap)|^To use Codex with your ChatGPT plan/i;
const TOO_LONG = /ran out of room|context[ _](window|length)|invalid_encrypted_content/i;
const NO_ANSWER =
  /high demand|at capacity|overloaded|stream disconnected|connection failed|error sending request|waiting for network|timed out|error while reading the server response|rate limit/i;
const NO_LOGIN = /refresh token|token could not be refreshed|(log|sign) in again|not logged in/i;
const NO_MODEL = /model_not_found|model.{0,80}(not supported|does not exist|not found|requires a newer)/i;

/** Codex's errors carry no code, so their wording decides. It is never the model's or a tool's. */
export function classify(wording: string, request: AgentRequest, at: number): Outcome {
  const status = Number(/\bstatus:? (\d{3})\b/.exec(wording)?.[1] ?? 0);
  // A limit's offer of an upgrade is long, and would push its reset off the line.
  const reason = oneLine(wording.replace(/ (Upgrade to|Visit) .* or try again/, " Try again"));

  const limited = LIMIT.test(wording);
  const resetsAt = limited ? readReset(wording, at) : null;
  if (resetsAt === null && (status === 402 || SPEND_CAP.test(wording))) {
    return { kind: "account", reason: `${reason} · See to the account's credit or spend cap` };
  }
  if (limited) return { kind: "limit", reason, resetsAt };
  if (TOO_LONG.test(wording)) return request.conversation ? { kind: "forgotten" } : { kind: "failed", reason };
  if (status === 429) return { kind: "outage", reason, suspect: true };
  if (status >= 500 || status === 408 || (status === 0 && NO_ANSWER.test(wording))) return { kind: "outage", reason };
  if (NO_MODEL.test(wording))
    return { kind: "account", reason: `${reason} · Name another with --model`, refusal: true };
  if (status === 401 || status === 403 || NO_LOGIN.test(wording)) {
    const mend = request.billing === "api-key" ? "Check the API key" : LOG_IN;
    return { kind: "account", reason: `${reason} · ${mend}`, refusal: true };
  }
  return { kind: "failed", reason };
}
