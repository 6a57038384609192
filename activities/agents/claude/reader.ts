import type { AgentRequest, Exit, Outcome, Progress, StreamReader, Trouble } from "../agent.ts";
import { oneLine } from "../one-line.ts";
import { type Event, isSynthetic, parseEvent, type RateLimit, textOf, type Usage } from "./events.ts";
import { classify, type Failure, INSTALL, LOG_IN } from "./failure.ts";

export class ClaudeReader implements StreamReader {
  readonly progress: Progress = { answered: false, finished: false, mustEnd: false, tokens: { input: 0, output: 0 } };
  readonly #request: AgentRequest;
  #started = false;
  /** The model's last message, which arrives as one event for each of its blocks. */
  #answer: { id: string | undefined } | undefined;
  /** These two stand until the model answers again. */
  #limit: Failure["limit"];
  #error: Failure | undefined;
  #result: Event | undefined;
  #overage: (Trouble & { kind: "limit" }) | undefined;
  /** Why the launch must not count, whatever else it shows. */
  #barred: Outcome | undefined;
  #switch: Failure | undefined;

  constructor(request: AgentRequest) {
    this.#request = request;
  }

  read(line: string): void {
    const event = parseEvent(line);
    if (!event) return;
    this.#started = true;
    if (event.type === "system") this.#readSystem(event);
    else if (event.type === "assistant") this.#readAssistant(event);
    else if (event.type === "rate_limit_event") this.#readRateLimit(event.rate_limit_info ?? {});
    else if (event.type === "result") this.#readResult(event);

    // Overage is reported just after the answer that used it, so on a subscription the next event confirms an answer.
    const confirms = this.#request.billing === "api-key" || CONFIRMING.includes(event.type);
    if (this.progress.mustEnd) this.progress.answered = false;
    else if (confirms && this.#answer) this.progress.answered = true;
  }

  outcome(exit: Exit): Outcome {
    if (this.#barred) return this.#barred;
    if (this.#switch) return classify(this.#error ?? this.#switch, this.#request, exit.at);

    const result = this.#result?.structured_output ?? undefined;
    const isProbe = this.#request.role === "probe";
    const clean = this.#result?.is_error === false && (exit.endedBy !== null || !exit.code);
    if (this.#overage) {
      return clean && result !== undefined && !isProbe ? { kind: "done", result, limit: this.#overage } : this.#overage;
    }
    if (clean && (isProbe || result !== undefined) && !this.#error) return { kind: "done", result };
    if (exit.endedBy === "deadline" && !this.#limit)
      return { kind: "hang", reason: "it had not finished at its deadline" };
    if (!this.#started && (exit.code === 126 || exit.code === 127)) {
      return { kind: "account", reason: `Claude Code could not be started · ${INSTALL}`, refusal: true };
    }
    if (clean && !this.#error && !this.#limit)
      return { kind: "failed", reason: "it ended without a structured result" };
    return classify({ ...this.#failure(exit), limit: this.#limit }, this.#request, exit.at);
  }

  #failure(exit: Exit): Failure {
    const result = this.#result?.is_error ? this.#result : undefined;
    if (result) {
      const startup = result.startup_failure_reason;
      return {
        wording:
          this.#error?.wording || result.errors?.[0] || result.result || result.subtype || "it reported an error",
        codes: [
          ...(this.#error?.codes ?? []),
          result.api_error,
          result.terminal_reason,
          startup,
          startup && "cannot_start",
        ],
        status: result.api_error_status ?? this.#error?.status,
      };
    }
    if (this.#error) return this.#error;
    if (this.#limit) return { wording: "The usage limit is reached", codes: [] };
    const stderr = exit.stderr.trim().slice(0, 2000);
    const refused = !this.#started && exit.code === 1 && /(^|\s)['"]?--[a-z]/.test(stderr);
    const ending = exit.code === null ? "it was ended before it gave a result" : `it exited with status ${exit.code}`;
    if (!this.#started && stderr) return { wording: stderr, codes: refused ? ["cannot_start"] : [] };
    return { wording: ending, codes: [] };
  }

  #readSystem(event: Event): void {
    if (event.subtype === "init") {
      this.progress.conversation = event.session_id;
      this.progress.model = event.model;
      this.progress.version = event.claude_code_version;
      if (this.#request.billing === "subscription" && (event.apiKeySource ?? "none") !== "none") {
        const reason = `Claude Code took an API key (${oneLine(event.apiKeySource ?? "")}) under subscription billing · ${LOG_IN}`;
        this.#barred = { kind: "account", reason, refusal: true };
        this.progress.mustEnd = true;
      }
    } else if (event.subtype === "api_retry" && event.usage_limit) {
      this.#limit = { resetsAt: instant(event.usage_limit.resets_at) };
    } else if (event.fallback_model) {
      const wording = event.content ?? `Claude Code switched to ${event.fallback_model}`;
      this.#switch ??= { wording, codes: [event.trigger] };
      this.progress.mustEnd = true;
    }
  }

  #readAssistant(event: Event): void {
    if (event.parent_tool_use_id) return;
    if (isSynthetic(event)) {
      // A resumed conversation may be padded with a synthetic message that is no error.
      if (!event.error) return;
      const wording = textOf(event).slice(0, 2000) || event.error;
      this.#error = { wording, codes: [event.error, event.api_error], status: event.api_error_status };
      if (event.api_error_params?.rate_limit_info) this.#readRateLimit(event.api_error_params.rate_limit_info);
      return;
    }
    const { id, usage } = event.message ?? {};
    if (id === undefined || id !== this.#answer?.id) this.progress.tokens = plus(this.progress.tokens, usage);
    this.#answer = { id };
    this.#limit = undefined;
    this.#error = undefined;
  }

  #readRateLimit({ status, rateLimitType, resetsAt, isUsingOverage }: RateLimit): void {
    if (isUsingOverage) {
      const reason = "The usage limit is reached, and Claude Code went on to paid overage";
      this.#overage = { kind: "limit", reason, resetsAt: instant(resetsAt) };
      this.progress.mustEnd = true;
    } else if (status !== "rejected") this.#limit = undefined;
    // A rejection that names neither a window nor a reset is a passing 429.
    else if (rateLimitType || resetsAt) this.#limit = { resetsAt: instant(resetsAt) };
  }

  #readResult(event: Event): void {
    // A resumed conversation can open with an empty result for what was left over.
    if (!event.is_error && event.num_turns === 0 && event.structured_output === undefined) return;
    this.#result = event;
    this.progress.finished = true;
    const total = plus({ input: 0, output: 0 }, event.usage);
    if (total.input >= this.progress.tokens.input) this.progress.tokens = total;
  }
}

const CONFIRMING = ["rate_limit_event", "user", "tool_progress", "result"];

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
