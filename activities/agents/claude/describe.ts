import { oneLine } from "../../text.ts";
import { type Event, parseEvent } from "./events.ts";

/** The arguments that say what a tool call is about, the most telling first. */
const SUBJECTS = ["command", "pattern", "file_path", "notebook_path", "verdict", "outcome"];

export function describe(line: string): string[] {
  const event = parseEvent(line);
  return event
    ? tell(event)
        .map((text) => oneLine(text))
        .filter(Boolean)
    : [];
}

function tell(event: Event): string[] {
  if (event.subtype === "api_retry") return [`Retrying after ${event.error_status ?? "no answer"}`];
  if (event.type === "result") return event.errors ?? [];
  if (event.type !== "assistant") return [];
  return (event.message?.content ?? []).map(({ type, text, name, input }) => {
    if (type !== "tool_use") return text ?? "";
    const subject = SUBJECTS.map((key) => input?.[key]).find((value) => typeof value === "string");
    return `${name === "StructuredOutput" ? "Result:" : (name ?? "Tool")} ${subject ?? ""}`;
  });
}
