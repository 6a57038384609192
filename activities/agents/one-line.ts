import { stripVTControlCharacters } from "node:util";
import { redact } from "../evidence/redact.ts";

const LENGTH = 200;

/** What a CLI or a model wrote, as one short line with no secret and nothing that a terminal would obey. */
export function oneLine(text: string): string {
  const line = redact(stripVTControlCharacters(text.slice(0, 20_000)))
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .trim();
  return line.length > LENGTH ? `${line.slice(0, LENGTH - 1)}…` : line;
}
