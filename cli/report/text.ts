import { localTime, span } from "../views/time.ts";
import { ENDINGS } from "../views/words.ts";
import type { Report, Span } from "./report.ts";

export const KIND_NAMES: Record<Span["kind"], string> = {
  implementer: "implementing",
  reviewer: "reviewing",
  check: "checking",
  setup: "setting up",
  probe: "probing",
  limit: "waiting out limits",
  outage: "waiting out outages",
  account: "waiting on the account",
  queue: "waiting on the queue",
  empty: "watching for issues",
  asleep: "asleep or switched off",
};

export function summaryOf({ state, ended, startedAt, endedAt }: Report): string {
  const how = state === "ended" && ended ? `It ended because ${ENDINGS[ended]}.` : `It is ${state}.`;
  return `From ${localTime(startedAt)} to ${localTime(endedAt)} (${span(endedAt - startedAt)}). ${how}`;
}

/** Longest first. */
export const timeRows = ({ time }: Report): [Span["kind"], number][] =>
  (Object.entries(time) as [Span["kind"], number][]).sort(([, one], [, other]) => other - one);

export const tokensOf = ({ tokens: { input, output } }: Report): string =>
  `${input.toLocaleString("en")} in (cached included), ${output.toLocaleString("en")} out`;

export function reportText(report: Report): string {
  const section = (title: string, count: number, lines: string[]): string[] =>
    count === 0 ? [] : [[`${title} (${count})`, ...lines.map((line) => `  ${line}`)].join("\n")];
  const { landed, handedBack, saved } = report;
  return [
    `The run in ${report.repository}\n${summaryOf(report)}`,
    ...(landed.length === 0 ? ["Nothing landed."] : []),
    ...section(
      "Landed",
      landed.length,
      landed.map(({ issue, title, commit }) => `${commit.slice(0, 7)}  ${issue}  ${title}`),
    ),
    ...section(
      "Handed back",
      handedBack.length,
      handedBack.flatMap(({ issue, title, kind, reason, next }) => [
        `${issue}  ${title}`,
        `  ${kind}: ${reason}`,
        ...next.map((command) => `  $ ${command}`),
      ]),
    ),
    ...section(
      report.state === "ended" ? "Saved for the next abcd drain" : "In work",
      saved.length,
      saved.map(({ issue, title, stage, place }) => `${issue}  ${title} (at ${stage}, on ${place})`),
    ),
    [
      "Where the time went, summed over lanes",
      ...timeRows(report).map(([kind, time]) => `  ${span(time).padStart(8)}  ${KIND_NAMES[kind]}`),
    ].join("\n"),
    `Tokens: ${tokensOf(report)}`,
  ].join("\n\n");
}
