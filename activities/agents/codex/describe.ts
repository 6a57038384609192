import * as z from "zod";
import { oneLine } from "../../text.ts";
import { parseJson } from "../json-line.ts";
import { type Event, parseEvent } from "./events.ts";

const Result = z.union([z.object({ verdict: z.string() }), z.object({ outcome: z.string() })]);
const VERBS: Record<string, string> = { add: "Write", delete: "Delete" };

export function describe(line: string): string[] {
  return tell(parseEvent(line) ?? { type: "" })
    .map((text) => oneLine(text ?? ""))
    .filter(Boolean);
}

function tell({ type, message, item = {} }: Event): (string | undefined)[] {
  if (type === "error") return [message];
  if (type === "item.started" && item.command) return [`Run ${item.command.replace(/^\S*sh -l?c /, "")}`];
  if (type !== "item.completed") return [];
  if (item.changes) return item.changes.map(({ kind = "", path = "" }) => `${VERBS[kind] ?? "Edit"} ${path}`);
  if (item.type !== "agent_message") return [item.message];
  const result = Result.safeParse(parseJson(item.text ?? "")).data;
  return [result ? `Result: ${Object.values(result)}` : item.text];
}
