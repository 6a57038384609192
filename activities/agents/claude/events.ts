import * as z from "zod";
import { parseJson } from "../json-line.ts";
import { lenient, number, text } from "../lenient.ts";

const flag = lenient(z.boolean());

const Usage = z.object({
  input_tokens: number,
  cache_creation_input_tokens: number,
  cache_read_input_tokens: number,
  output_tokens: number,
});
export type Usage = z.infer<typeof Usage>;

const RateLimit = z.object({
  status: text,
  rateLimitType: text,
  resetsAt: number,
  isUsingOverage: flag,
  overageInUse: flag,
});
export type RateLimit = z.infer<typeof RateLimit>;

const Block = z.object({ type: text, text, name: text, input: lenient(z.record(z.string(), z.unknown())) });

const Event = z.object({
  type: z.string(),
  subtype: text,
  session_id: text,
  written_at: text,
  timestamp: text,
  // system: init, api_retry and model_fallback
  model: text,
  claude_code_version: text,
  apiKeySource: text,
  error_status: number,
  retry_delay_ms: number,
  usage_limit: lenient(z.object({ resets_at: number })),
  fallback_model: text,
  trigger: text,
  content: text,
  // rate_limit_event
  rate_limit_info: lenient(RateLimit),
  // assistant
  message: lenient(z.object({ id: text, model: text, content: lenient(z.array(Block)), usage: lenient(Usage) })),
  parent_tool_use_id: text,
  error: text,
  api_error: text,
  api_error_status: number,
  api_error_params: lenient(z.object({ rate_limit_info: lenient(RateLimit) })),
  // result
  is_error: flag,
  num_turns: number,
  result: text,
  errors: lenient(z.array(z.string())),
  terminal_reason: text,
  startup_failure_reason: text,
  structured_output: z.unknown().optional(),
  usage: lenient(Usage),
});
export type Event = z.infer<typeof Event>;

export function parseEvent(line: string): Event | undefined {
  return Event.safeParse(parseJson(line)).data;
}

/** Whether an assistant event is the CLI's own words rather than the model's. */
export function isSynthetic(event: Event): boolean {
  return event.error !== undefined || event.message?.model === "<synthetic>";
}

export function textOf(event: Event): string {
  return (event.message?.content ?? []).map((block) => block.text ?? "").join("\n");
}
