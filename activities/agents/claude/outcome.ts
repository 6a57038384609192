import type { AgentRequest, Exit, Outcome, Trouble } from "../agent.ts";
import { cutShort, HANG, NO_RESULT, neverRan } from "../endings.ts";
import type { Event } from "./events.ts";
import { classify, type Failure, INSTALL } from "./failure.ts";

/** All that is kept of a stream. */
export interface Seen {
  /** It has held an event. */
  started: boolean;
  /** Its first line that was no event, which counts only if there never was one. */
  banner?: string;
  result?: Event;
  /** `limit` and `error` stand until the model answers again. */
  limit?: Failure["limit"];
  error?: Failure;
  /** The four reasons for which a launch must end. */
  strayKey?: Trouble;
  modelSwitch?: Failure;
  overage?: Trouble & { kind: "limit" };
  retrying?: Failure;
}

export function outcomeOf(seen: Seen, exit: Exit, request: AgentRequest): Outcome {
  if (seen.strayKey) return seen.strayKey;
  if (seen.modelSwitch) return classify(seen.error ?? seen.modelSwitch, request, exit.at);

  const result = seen.result?.structured_output ?? undefined;
  const clean = seen.result?.is_error === false && (exit.endedBy !== null || !exit.code);
  if (clean && result !== undefined && request.role !== "probe") {
    return { kind: "done", result, ...(seen.overage && { limit: seen.overage }) };
  }
  if (seen.overage) return seen.overage;
  if (clean && !seen.error && !seen.limit) {
    return request.role === "probe" ? { kind: "done", result: null } : NO_RESULT;
  }
  if (exit.endedBy === "deadline" && !seen.limit) return HANG;
  if (!seen.started && neverRan(exit)) {
    return { kind: "account", reason: `Claude Code could not be started · ${INSTALL}`, refusal: true };
  }
  return classify({ ...failureOf(seen, exit), limit: seen.limit }, request, exit.at);
}

/** The best account that the CLI gave of why it did not succeed. */
function failureOf({ started, banner, result, error, retrying, limit }: Seen, exit: Exit): Failure {
  if (result?.is_error) {
    const startup = result.startup_failure_reason;
    return {
      wording: error?.wording || result.errors?.[0] || result.result || result.subtype || "it reported an error",
      codes: [...(error?.codes ?? []), result.api_error, result.terminal_reason, startup, startup && "cannot_start"],
      status: result.api_error_status ?? error?.status,
    };
  }
  if (error) return error;
  if (limit) return { wording: "The usage limit is reached", codes: [] };
  if (retrying) return retrying;

  const said = banner || exit.stderr.trim();
  if (!started && said) {
    const refused = exit.code === 1 && /^error: |(^|\s)--[a-z]/i.test(exit.stderr);
    return { wording: said, codes: refused ? ["cannot_start"] : [] };
  }
  return { wording: cutShort(exit), codes: [] };
}
