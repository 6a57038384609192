import * as z from "zod";
import { parseJson } from "../json-line.ts";
import { lenient, number, text } from "../lenient.ts";

const Item = z.object({
  type: text,
  text,
  message: text,
  command: text,
  changes: lenient(z.array(z.object({ path: text, kind: text }))),
});
export type Item = z.infer<typeof Item>;

const Event = z.object({
  type: z.string(),
  thread_id: text,
  item: lenient(Item),
  // error
  message: text,
  // turn.failed
  error: lenient(z.object({ message: text })),
  // turn.completed. The input includes what was cached.
  usage: lenient(z.object({ input_tokens: number, output_tokens: number })),
});
export type Event = z.infer<typeof Event>;

export function parseEvent(line: string): Event | undefined {
  return Event.safeParse(parseJson(line)).data;
}
