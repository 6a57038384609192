import type { Resolution } from "../source.ts";
import { parseFrontMatter } from "./front-matter.ts";
import { oneLine, quoted } from "./values.ts";

export interface NewIssue {
  text: string;
  severity: string;
  category: string;
  remedy?: string;
  foundAt?: string;
  blockedBy: string[];
}

/** Keeps what an agent says from taking a record past its size limit. */
const MAX_SAID = 8000;
const MAX_SLUG = 40;

/** The record with its resolution spliced in. Every other byte stays, bar an earlier resolution's two fields. */
export function resolvedRecord(text: string, { summary, impact, grounds }: Resolution): string {
  const { fields, closingLine } = parseFrontMatter(text);
  const eol = /\r?\n/.exec(text)?.[0] ?? "\n";
  const lines = (text.endsWith("\n") ? text : text + eol).split(/(?<=\n)/);
  const stale = fields
    .filter(({ key }) => key === "resolution" || key === "impact")
    .flatMap((field) => [field, ...field.children].map(({ line }) => line));
  const said = (words: string): string => oneLine(words).slice(0, MAX_SAID) || "not stated";
  return [
    ...lines.slice(0, closingLine - 1).filter((_, index) => !stale.includes(index + 1)),
    `resolution: ${quoted(said(summary))}${eol}impact: ${impact}${eol}`,
    ...withGrounds(lines.slice(closingLine - 1), `- pursued: ${said(grounds)}${eol}`, eol),
  ].join("");
}

export function newRecord(id: string, issue: NewIssue): { name: string; text: string } {
  const slug = slugOf(issue.text);
  const lines = [
    "---",
    "schema_version: 1",
    `id: ${quoted(id)}`,
    `slug: ${quoted(slug)}`,
    `severity: ${quoted(issue.severity)}`,
    `category: ${quoted(issue.category)}`,
    'source: "user-observation"',
    'found_during: "abcd capture"',
    ...(issue.foundAt ? [`found_at: ${quoted(issue.foundAt)}`] : []),
    ...(issue.remedy ? [`remedy: ${quoted(issue.remedy)}`] : []),
    ...(issue.blockedBy.length > 0 ? [`blocked_by: [${issue.blockedBy.join(", ")}]`] : []),
    "---",
    "",
    issue.text.trim().replace(/\r\n?/g, "\n"),
  ];
  return { name: `${id}-${slug}.md`, text: `${lines.join("\n")}\n` };
}

/** The digits of a new id: the time in UTC, and four random ones. */
export const newDigits = (): string =>
  new Date().toISOString().replace(/\D/g, "").slice(2, 14) + `${Math.floor(Math.random() * 1e4)}`.padStart(4, "0");

function withGrounds(lines: string[], bullet: string, eol: string): string[] {
  const headings = headingLines(lines);
  const heading = headings.findLast((index) => /^##\s+grounds\s*$/i.test(lines[index] ?? ""));
  if (heading === undefined) return [...lines, lines.at(-1)?.trim() ? eol : "", `## Grounds${eol}${eol}`, bullet];
  const next = headings.find((index) => index > heading) ?? lines.length;
  const last = lines.findLastIndex((line, index) => index < next && line.trim());
  return lines.toSpliced(last + 1, 0, last === heading ? eol + bullet : bullet);
}

function headingLines(lines: string[]): number[] {
  let fenced = false;
  return lines.flatMap((line, index) => {
    if (/^ {0,3}(```|~~~)/.test(line)) fenced = !fenced;
    return !fenced && /^##?\s/.test(line) ? [index] : [];
  });
}

function slugOf(text: string): string {
  const plain = text.trim().slice(0, 400).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug =
    plain
      .split("\n", 1)[0]
      ?.match(/[a-z0-9]+/g)
      ?.join("-") ?? "issue";
  return slug.length <= MAX_SLUG ? slug : slug.slice(0, MAX_SLUG + 1).replace(/-[^-]*$|.$/, "");
}
