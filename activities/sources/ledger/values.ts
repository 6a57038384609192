import { didYouMean } from "../../did-you-mean.ts";
import { excerpt, Fault, type Field } from "./front-matter.ts";

const QUOTED = /^(?:"([^"\\]*(?:\\.[^"\\]*)*)"|'([^']*(?:''[^']*)*)')/s;

/** A field's text; empty where the field is absent or null. */
export function textOf(field: Field | undefined): string {
  if (!field) return "";
  const [child] = field.children;
  if (child)
    throw new Fault(`the value of ${field.key} must be on one line, with no indented line below it`, child.line);
  return scalar(field.raw, field.line);
}

/** An inline list, a block list, or items with no brackets. */
export function listOf(field: Field | undefined): string[] {
  if (!field) return [];
  const inline = inlineList(field);
  const block = field.children.map(({ raw, line }) => {
    if (inline.length > 0 || !/^-(\s|$)/.test(raw)) throw new Fault(`${field.key} must be a list such as [a, b]`, line);
    return scalar(raw.slice(1), line);
  });
  return [...inline, ...block].filter(Boolean);
}

/** The one of `choices` that `text` is, in any letter case. */
export function oneOf<T extends string>(
  text: string,
  choices: readonly T[],
  { key, line }: { key: string; line?: number },
): T {
  const typed = text.trim().toLowerCase();
  const choice = choices.find((choice) => choice === typed);
  if (choice === undefined) throw new Fault(`${key} cannot be ${excerpt(text)}. ${didYouMean(text, choices)}`, line);
  return choice;
}

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

/** Not JSON: a reader takes `\n` for the letter n. */
export const quoted = (text: string): string => `"${oneLine(text).replace(/[\\"]/g, "\\$&")}"`;

function scalar(raw: string, line: number): string {
  const text = raw.trim();
  if (text[0] !== '"' && text[0] !== "'") {
    const bare = withoutComment(raw).trim();
    return /^(~|null)$/i.test(bare) ? "" : bare;
  }
  const [whole, double, single = ""] = QUOTED.exec(text) ?? [];
  if (!whole) throw new Fault(`the quote that opens ${excerpt(text)} is not closed on its line`, line);
  const rest = withoutComment(text.slice(whole.length)).trim();
  if (rest) throw new Fault(`${excerpt(rest)} follows the closing quote; write a quote inside a value as \\"`, line);
  return double?.replace(/\\(.)/gs, "$1") ?? single.replaceAll("''", "'");
}

function withoutComment(raw: string): string {
  const comment = raw.search(/\s#/);
  return comment < 0 ? raw : raw.slice(0, comment);
}

function inlineList({ key, raw, line }: Field): string[] {
  let rest = raw.trim();
  if (rest[0] !== "[")
    return scalar(raw, line)
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  const items: string[] = [];
  while (rest[0] === "[" || rest[0] === ",") {
    rest = rest.slice(1).trimStart();
    const item = (QUOTED.exec(rest) ?? /^[^,\]]*/.exec(rest))?.[0] ?? "";
    items.push(scalar(item, line));
    rest = rest.slice(item.length).trimStart();
  }
  if (withoutComment(rest).trim() !== "]") throw new Fault(`${key} must be a list on one line, such as [a, b]`, line);
  return items.filter(Boolean);
}
