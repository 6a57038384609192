import { createHash } from "node:crypto";

/** Sets apart text that others wrote. The tag holds the text's own hash, so the text cannot hold its closing tag. */
export function fence(label: string, text: string): string {
  const tag = `${label}-${createHash("sha256").update(text).digest("hex").slice(0, 16)}`;
  return `<${tag}>\n${text.trimEnd()}\n</${tag}>`;
}
