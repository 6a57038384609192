import { oneLine } from "../text.ts";

const LONGEST_TITLE = 100;
const WIDTH = 72;

interface Landing {
  issue: string;
  title: string;
  summary: string;
  vendor: string;
  model: string;
}

const subjectOf = (issue: string, title: string): string => `fix(${issue}): ${inert(oneLine(title, LONGEST_TITLE))}`;

/** The message of the one commit by which an issue lands. */
export function landingMessage({ issue, title, summary, vendor, model }: Landing): string {
  const subject = subjectOf(issue, title);
  // A line that began "Word:" could pass for a trailer.
  const body = wrap(inert(oneLine(summary, 4000))).replace(/^([\w-]+)\s*:/gm, "$1 -");
  const named = new Set(`${subject} ${body}`.match(/\biss-\d+\b/g));
  named.delete(issue);
  const refs = [...named].map((other) => `Refs: ${other}`);
  const trailers = [`Resolves: ${issue}`, ...refs, `Assisted-by: ${vendor}:${oneLine(model, 80)}`];
  return `${[subject, body, trailers.join("\n")].filter(Boolean).join("\n\n")}\n`;
}

/** Other people's text as a block of Markdown that does nothing, even where it ends up in a commit's message. */
export function quoted(text: string): string {
  return `~~~text\n${wrap(inert(oneLine(text, 4000))).replace(/~{3,}/g, "~~")}\n~~~`;
}

/** A forge would close an issue, mention a person or skip its checks on the strength of these. */
function inert(text: string): string {
  return text
    .replace(
      /\b(clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing))(:?\s+)(?=\S*#\d|gh-\d|https?:)/gi,
      "$1$2(see) ",
    )
    .replace(/(?<![\w`])@[a-z\d][\w/-]*/gi, "`$&`")
    .replace(/\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]/gi, "($1)");
}

function wrap(text: string): string {
  return text.replace(new RegExp(`(?=.{${WIDTH + 1}})(.{1,${WIDTH}}|\\S+) `, "g"), "$1\n");
}
