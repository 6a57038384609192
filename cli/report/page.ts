import path from "node:path";
import { localTime, span } from "../views/time.ts";
import { html, Markup } from "./markup.ts";
import type { Report, Span } from "./report.ts";
import { KIND_NAMES, summaryOf, timeRows, tokensOf } from "./text.ts";

const TICKS = [0, 0.25, 0.5, 0.75];

const STYLE = new Markup(`
:root { color-scheme: light dark; --faint: #8882; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { margin-bottom: 0 } h2 { font-size: 1.1rem; margin-top: 2rem } h3 { font-size: 1rem; margin-bottom: 0 }
p { margin: .3rem 0 } code, pre { font: 13px/1.5 ui-monospace, monospace }
pre { background: var(--faint); padding: .5rem; margin: .3rem 0; white-space: pre-wrap }
ul { list-style: none; padding: 0 }
.legend { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem } .legend i { display: inline-block; width: .8em; height: .8em }
.timeline { display: grid; grid-template-columns: max-content 1fr; gap: 3px .8rem; font-size: 13px }
.track { position: relative; min-height: 1.4em; background: var(--faint) }
.track > * { position: absolute; top: 0; bottom: 0; min-width: 2px }
.axis { background: none } .axis > * { border-left: 1px solid #888; padding-left: 4px; max-width: 25%; overflow: hidden; white-space: nowrap }
.implementer { background: #3b7dd8 } .reviewer { background: #8e63ce } .check { background: #2f9e6e } .setup { background: #7cc4b4 }
.probe { background: CanvasText; z-index: 1 } .limit { background: #e8a33d } .outage { background: #d9534f }
.account { background: #c2478f } .queue { background: #b5a642 } .empty { background: #a9b4c0 } .asleep { background: #667 }
`);

/** One page that loads nothing and runs nothing. */
export function reportPage(report: Report): string {
  const { repository, landed, handedBack, saved } = report;
  const name = path.basename(repository);
  const section = (title: string, items: Markup[]): Markup | false =>
    items.length > 0 &&
    html`<h2>${title} (${items.length})</h2><ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>abcd report: ${name}</title><style>${STYLE}</style>
<h1>${name}: ${landed.length} landed, ${handedBack.length} handed back</h1>
<p>${summaryOf(report)}</p><p>Tokens: ${tokensOf(report)}.</p>
${section(
  "Handed back",
  handedBack.map(
    ({ issue, title, kind, reason, next }) =>
      html`<h3>${issue} ${title}</h3><p><b>${kind}:</b> ${reason}</p><pre>${next.join("\n")}</pre>`,
  ),
)}
<h2>Timeline</h2>
<ul class="legend">${timeRows(report).map(([kind, time]) => html`<li><i class="${kind}"></i> ${KIND_NAMES[kind]} ${span(time)}</li>`)}</ul>
${timeline(report)}
${section(
  "Landed",
  landed.map(({ issue, title, commit }) => html`<code>${commit.slice(0, 7)}</code> <b>${issue}</b> ${title}`),
)}
${section(
  "Not finished",
  saved.map(({ issue, title, stage, place }) => html`<b>${issue}</b> ${title}: at ${stage}, on <code>${place}</code>`),
)}
</html>
`.text;
}

function timeline({ timeline, startedAt, endedAt }: Report): Markup {
  const length = Math.max(1, endedAt - startedAt);
  const percent = (time: number): string => `${((100 * time) / length).toFixed(3)}%`;
  const bar = ({ kind, from, to, note }: Span): Markup =>
    html`<div class="${kind}" style="left:${percent(from - startedAt)};width:${percent(to - from)}" title="${KIND_NAMES[kind]}, ${span(to - from)} from ${localTime(from)}${note && `: ${note}`}"></div>`;
  const rows = new Map<string, Markup[]>([
    ["waits", []],
    ["target", []],
  ]);
  for (const span of timeline) {
    const unowned = span.kind === "check" || span.kind === "setup" ? "target" : "waits";
    for (const row of span.issues.length > 0 ? span.issues : [unowned])
      rows.set(row, [...(rows.get(row) ?? []), bar(span)]);
  }
  const axis = TICKS.map(
    (part) => html`<div style="left:${part * 100}%">${localTime(startedAt + part * length)}</div>`,
  );
  return html`<div class="timeline"><div></div><div class="track axis">${axis}</div>
${[...rows].map(([row, bars]) => bars.length > 0 && html`<div>${row}</div><div class="track">${bars}</div>\n`)}</div>`;
}
