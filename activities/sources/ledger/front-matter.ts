/** Why a file cannot be read. `line` counts from 1. */
export class Fault extends Error {
  readonly line: number | undefined;

  constructor(cause: string, line?: number) {
    super(cause);
    this.line = line;
  }

  in(file: string): string {
    return `${file}${this.line ? `, line ${this.line}` : ""}: ${this.message}`;
  }
}

export interface Field {
  /** In lower case. */
  key: string;
  /** All that follows the colon. */
  raw: string;
  line: number;
  /** The indented lines or list items below it. */
  children: { raw: string; line: number }[];
}

export interface FrontMatter {
  fields: Field[];
  /** The line of the closing `---`. */
  closingLine: number;
  body: string;
}

/** Splits the front matter into fields. It only looks like YAML: see docs/ledger.md. */
export function parseFrontMatter(text: string): FrontMatter {
  const opening = /^\s*?(?<=^\uFEFF?|\n)---[ \t]*\r?\n/.exec(text)?.[0];
  if (!opening) {
    const oldMac = /^\s*---\r(?!\n)/.test(text);
    throw new Fault(
      oldMac ? "its lines end in CR alone; save it with LF or CRLF" : "it must open with a line of ---",
      1,
    );
  }
  const fields: Field[] = [];
  for (let at = opening.length, line = opening.split("\n").length; at < text.length; line++) {
    const end = text.indexOf("\n", at) + 1 || text.length;
    const content = text.slice(at, end).trimEnd();
    const raw = content.trimStart();
    at = end;
    if (content === "---") return { fields, closingLine: line, body: text.slice(end) };
    if (!raw || raw[0] === "#") continue;
    const above = fields.at(-1);
    const colon = raw.indexOf(":");
    if (above && (raw.length < content.length || raw.startsWith("- "))) above.children.push({ raw, line });
    else if (colon < 1) throw new Fault(`${excerpt(raw)} is neither "key: value" nor the closing ---`, line);
    else
      fields.push({ key: raw.slice(0, colon).trimEnd().toLowerCase(), raw: raw.slice(colon + 1), line, children: [] });
  }
  throw new Fault("the front matter has no closing ---", 1);
}

export function byKey(fields: Field[]): Map<string, Field> {
  const found = new Map<string, Field>();
  for (const field of fields) {
    const first = found.get(field.key);
    if (first) throw new Fault(`${excerpt(field.key)} is repeated from line ${first.line}`, field.line);
    found.set(field.key, field);
  }
  return found;
}

/** Someone's text, short and inert enough for a message. */
export const excerpt = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
