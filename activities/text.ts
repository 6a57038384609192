import { stripVTControlCharacters } from "node:util";
import { redact } from "./evidence/redact.ts";

/** Other people's text with no secret in it and nothing that a terminal would obey. Keeps newlines and tabs. */
export function printable(text: string): string {
  return redact(stripVTControlCharacters(text)).replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "");
}

export function oneLine(text: string, most = 200): string {
  const letters = [...printable(text.slice(0, 20_000).replaceAll("\r", " ")).replace(/\s+/g, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}
