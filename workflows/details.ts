import type { State } from "./contract.ts";

/** The run as the Web UI shows it, in Markdown. */
export function detailsOf({ lanes, waits, landed, handedBack, queued, heeded, ending }: State): string {
  const section = (title: string, items: string[]): string[] =>
    items.length === 0 ? [] : [`**${title}**`, items.map((item) => `- ${item}`).join("\n")];
  return [
    `${landed.length} landed, ${handedBack.length} handed back, ${queued} queued`,
    ending ? `Ended: ${ending.why}` : heeded.until ? `Until ${time(heeded.until)}` : "No bound",
    ...section(
      "Waits",
      Object.values(waits).map(
        ({ kind, reason, since, resetsAt, nextLook }) =>
          `${kind} since ${time(since)}${resetsAt ? `, resets ${time(resetsAt)}` : ""}, next look ${time(nextLook)}: ${quoted(reason)}`,
      ),
    ),
    ...section(
      "Lanes",
      lanes.map(({ issue, stage, begun, title }) => `${issue}, ${begun ? stage : "next"}: ${quoted(title)}`),
    ),
  ].join("\n\n");
}

const time = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, "");

/** In a code span, other people's text makes no link and no image. */
const quoted = (text: string): string => `\`${text.replaceAll("`", "'")}\``;
