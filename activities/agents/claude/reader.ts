import { oneLine } from "../../text.ts";
import type { AgentRequest, Exit, Outcome, Progress, StreamReader } from "../agent.ts";
import { type Event, isSynthetic, parseEvent, type RateLimit, textOf, type Usage } from "./events.ts";
import { LOG_IN } from "./failure.ts";
import { outcomeOf, type Seen } from "./outcome.ts";

/** How long the CLI's own retries may keep an outage off the screen. */
const PATIENCE = 45_000;

export class ClaudeReader implements StreamReader {
  readonly progress: Progress = { answered: false, finished: false, mustEnd: false, tokens: { input: 0, output: 0 } };
  readonly #request: AgentRequest;
  readonly #seen: Seen = { started: false };
  /** The model's last message, which arrives as one event for each of its blocks. */
  #answer: { id: string | undefined } | undefined;
  /** When the CLI last wrote anything but a retry, by its own clock. */
  #movedAt = Number.NaN;

  constructor(request: AgentRequest) {
    this.#request = request;
  }

  read(line: string): void {
    const event = parseEvent(line);
    if (!event) {
      this.#seen.banner ||= line.slice(0, 2000).trim();
      return;
    }
    this.#seen.started = true;
    const at = Date.parse(event.written_at ?? event.timestamp ?? "");
    if (event.subtype !== "api_retry") this.#movedAt = at;

    if (event.type === "system") this.#readSystem(event, at);
    else if (event.type === "assistant") this.#readAssistant(event);
    else if (event.type === "rate_limit_event") this.#readRateLimit(event.rate_limit_info ?? {});
    else if (event.type === "result") this.#readResult(event);
  }

  outcome(exit: Exit): Outcome {
    return outcomeOf(this.#seen, exit, this.#request);
  }

  #readSystem(event: Event, at: number): void {
    if (event.subtype === "init") this.#readInit(event);
    else if (event.subtype === "api_retry") this.#readRetry(event, at);
    else if (event.fallback_model) {
      const wording = event.content ?? `Claude Code switched to ${event.fallback_model}`;
      this.#seen.modelSwitch ??= { wording, codes: [event.trigger] };
      this.progress.mustEnd = true;
    }
  }

  #readInit({ session_id, model, claude_code_version, apiKeySource = "none" }: Event): void {
    Object.assign(this.progress, { conversation: session_id, model, version: claude_code_version });
    if (this.#request.billing === "api-key" || apiKeySource === "none") return;
    const reason = `Claude Code took an API key (${oneLine(apiKeySource)}) under subscription billing · ${LOG_IN}`;
    this.#seen.strayKey = { kind: "account", reason, refusal: true };
    this.progress.mustEnd = true;
  }

  #readRetry({ usage_limit, retry_delay_ms = 0, error_status: status, error }: Event, at: number): void {
    if (usage_limit) this.#seen.limit = { resetsAt: instant(usage_limit.resets_at) };
    if ((at - this.#movedAt || 0) + retry_delay_ms < PATIENCE) return;
    const wording = status ? `The model API answers ${status}` : "The model API does not answer";
    this.#seen.retrying = { wording, codes: [status ? error : "server_error"], status };
    this.progress.mustEnd = true;
  }

  #readAssistant(event: Event): void {
    if (event.parent_tool_use_id) return;
    if (isSynthetic(event)) {
      const wording = textOf(event).slice(0, 2000);
      this.#seen.error = { wording, codes: [event.error, event.api_error], status: event.api_error_status };
      if (event.api_error_params?.rate_limit_info) this.#readRateLimit(event.api_error_params.rate_limit_info);
      return;
    }
    const { id, usage } = event.message ?? {};
    if (id === undefined || id !== this.#answer?.id) {
      this.#confirmAnswer();
      this.progress.tokens = plus(this.progress.tokens, usage);
    }
    this.#answer = { id };
    this.#seen.limit = undefined;
    this.#seen.error = undefined;
    if (this.#request.billing === "api-key") this.#confirmAnswer();
  }

  #readRateLimit({ status, rateLimitType, resetsAt, isUsingOverage, overageInUse }: RateLimit): void {
    if (isUsingOverage || overageInUse) {
      const reason = "The usage limit is reached, and Claude Code went on to paid overage";
      this.#seen.overage = { kind: "limit", reason, resetsAt: instant(resetsAt) };
      this.progress.mustEnd = true;
    } else if (status !== "rejected") {
      this.#seen.limit = undefined;
      this.#confirmAnswer();
    } else if (rateLimitType || resetsAt) {
      // A rejection that names neither a window nor a reset is only a passing 429.
      this.#seen.limit = { resetsAt: instant(resetsAt) };
    }
  }

  #readResult(event: Event): void {
    // A resumed conversation can open with an empty result for what was left over.
    if (!event.is_error && event.num_turns === 0 && event.structured_output === undefined) return;
    this.#seen.result = event;
    this.progress.finished = true;
    this.#confirmAnswer();
    const total = plus({ input: 0, output: 0 }, event.usage);
    if (total.input >= this.progress.tokens.input) this.progress.tokens = total;
  }

  /** Overage is reported after the answer that used it, so an answer counts only once that moment has passed. */
  #confirmAnswer(): void {
    if (this.#answer && !this.progress.mustEnd) this.progress.answered = true;
  }
}

function instant(epochSeconds: number | undefined): number | null {
  return epochSeconds ? epochSeconds * 1000 : null;
}

function plus(tokens: Progress["tokens"], usage: Usage = {}): Progress["tokens"] {
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return {
    input: tokens.input + (usage.input_tokens ?? 0) + cached,
    output: tokens.output + (usage.output_tokens ?? 0),
  };
}
