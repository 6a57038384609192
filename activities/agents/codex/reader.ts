import { oneLine } from "../../text.ts";
import type { AgentRequest, Exit, Outcome, Progress, StreamReader, Trouble } from "../agent.ts";
import { cutShort, HANG, NO_RESULT, neverRan } from "../endings.ts";
import { parseJson } from "../json-line.ts";
import { Credits } from "./credits.ts";
import { type Event, type Item, parseEvent } from "./events.ts";
import { classify, INSTALL } from "./failure.ts";
import { identityOf } from "./identity.ts";

/** Retries that can take minutes each. Codex gives the others up within about half a minute. */
const SLOW_RETRY = /^Reconnecting.*(waiting for network|idle timeout|timed out|status:? 429)/;

export class CodexReader implements StreamReader {
  readonly progress: Progress;
  readonly #request: AgentRequest;
  readonly #credits: Credits;
  #started = false;

  #completed = false;
  /** The model's last message, which is the result. */
  #message = "";
  /** Stands until the model answers again. */
  #error: string | undefined;
  /** What the launch comes to whatever follows. */
  #settled: Outcome | undefined;
  #overage: (Trouble & { kind: "limit" }) | undefined;

  constructor(request: AgentRequest) {
    this.#request = request;
    this.#credits = new Credits(request.folder);
    const tokens = { input: 0, output: 0 };
    this.progress = { ...identityOf(request.folder), answered: false, finished: false, mustEnd: false, tokens };
  }

  read(line: string): void {
    const event = parseEvent(line);
    if (!event || this.#settled) return;
    this.#started = true;
    if (event.type === "thread.started") this.#readThread(event.thread_id);
    else if (event.item) this.#readItem(event.item);
    else if (event.type === "error") this.#readError(event.message);
    else if (event.type === "turn.failed" || event.type === "turn.completed") this.#readEnd(event);
    // A message may be the result, which is kept only if the turn can complete.
    if (event.item && event.item.type !== "agent_message") this.#readCredits();
  }

  outcome(exit: Exit): Outcome {
    if (this.#settled) return this.#settled;
    this.#readCredits();
    const clean = this.#completed && (exit.endedBy !== null || !exit.code);
    const result = clean && this.#request.role !== "probe" ? parseJson(this.#message) : undefined;
    if (result !== undefined) return { kind: "done", result, ...(this.#overage && { limit: this.#overage }) };
    if (this.#overage) return this.#overage;
    if (clean) return this.#request.role === "probe" ? { kind: "done", result: null } : NO_RESULT;
    if (exit.endedBy === "deadline" && !this.progress.finished) return HANG;
    if (this.#error) return classify(this.#error, this.#request, exit.at);
    return (this.#started ? undefined : this.#refusal(exit)) ?? { kind: "failed", reason: cutShort(exit) };
  }

  /** Asked to continue a conversation that it does not know, Codex may start another and not say so. */
  #readThread(id: string | undefined): void {
    const asked = this.#request.conversation;
    if (asked && id !== asked) this.#settle({ kind: "forgotten" });
    else this.progress.conversation = id;
  }

  #readItem({ type, text = "", message = "" }: Item): void {
    if (type === "error") {
      if (/^model rerouted/i.test(message)) this.#settle({ kind: "failed", reason: oneLine(message) });
      return;
    }
    if (type === "agent_message") this.#message = text;
    this.#error = undefined;
    this.progress.answered = true;
  }

  #readError(message = "it reported an error"): void {
    this.#error = message.slice(0, 2000).replace(/^Reconnecting\W+\d+\/\d+ \((.*)\)$/s, "$1");
    if (SLOW_RETRY.test(message)) this.progress.mustEnd = true;
  }

  #readEnd({ type, error, usage }: Event): void {
    this.progress.finished = true;
    if (type === "turn.failed") {
      this.#readError(error?.message ?? this.#error);
      return;
    }
    this.#completed = true;
    this.#error = undefined;
    this.progress.answered = true;
    this.progress.tokens = { input: usage?.input_tokens ?? 0, output: usage?.output_tokens ?? 0 };
  }

  #readCredits(): void {
    if (this.progress.conversation) this.#overage ??= this.#credits.inUse(this.progress.conversation);
    if (this.#overage) Object.assign(this.progress, { answered: false, mustEnd: true });
  }

  #settle(outcome: Outcome): void {
    this.#settled = outcome;
    this.progress.mustEnd = true;
  }

  /** Why it would not start, which it says only on stderr. */
  #refusal(exit: Exit): Outcome | undefined {
    if (neverRan(exit)) return { kind: "account", reason: `Codex could not be started · ${INSTALL}`, refusal: true };
    const said = /^[Ee]rror\b.*/ms.exec(exit.stderr)?.[0];
    if (!said || !exit.code) return undefined;
    const named = classify(said, this.#request, exit.at);
    if (named.kind !== "failed") return named;
    // The conversation may be what it refuses. If not, a new one will show that.
    if (this.#request.conversation) return { kind: "forgotten" };
    return { kind: "account", reason: `Codex cannot run as asked: ${named.reason}`, refusal: true };
  }
}
