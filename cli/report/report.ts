import { branchOf } from "../../activities/run/folders.ts";
import type { Entry, LaunchRole, Tokens } from "../../activities/run/journal.ts";
import type { Sleep } from "../../activities/run/sleeps.ts";
import type { Ending, HandBack, Stage, Wait } from "../../activities/run/state.ts";
import type { Observed } from "../run/observe.ts";
import { lanesOf } from "../views/status.ts";

/** A stretch of the run: a launch, a wait or a sleep. */
export interface Span {
  kind: LaunchRole | Wait["kind"] | "asleep";
  from: number;
  to: number;
  /** The lanes that a launch was for. */
  issues: string[];
  note: string;
}

export interface Report {
  repository: string;
  state: Observed["condition"];
  ended: Ending | null;
  startedAt: number;
  /** For a run that has not ended, the moment of the report. */
  endedAt: number;
  landed: { issue: string; title: string; commit: string }[];
  handedBack: (HandBack & { issue: string; title: string; next: string[] })[];
  saved: { issue: string; title: string; stage: Stage; place: string }[];
  /** Milliseconds by kind of span. Lanes overlap, so these can add up to more than the run. */
  time: Partial<Record<Span["kind"], number>>;
  tokens: Tokens;
  timeline: Span[];
}

interface Sources {
  seen: Observed;
  entries: Entry[];
  sleeps: Sleep[];
  /** The commit that an issue's branch builds on, while the branch holds work. */
  baseOf(issue: string): string | undefined;
}

export function reportOf({ seen, entries, sleeps, baseOf }: Sources): Report {
  const { run, state, condition } = seen;
  const endedAt = state.ending?.at ?? Date.now();
  const titles = new Map(entries.flatMap((entry) => ("title" in entry ? [[entry.issue, entry.title]] : [])));
  const commits = new Map(entries.flatMap((entry) => (entry.event === "landed" ? [[entry.issue, entry.commit]] : [])));
  const timeline: Span[] = [
    ...spansOf(entries, endedAt),
    ...sleeps.map((sleep): Span => ({ ...sleep, kind: "asleep", issues: [], note: "" })),
  ];
  const time: Report["time"] = {};
  for (const { kind, from, to } of timeline) time[kind] = (time[kind] ?? 0) + to - from;
  const spent = (side: keyof Tokens): number =>
    entries.reduce((sum, entry) => sum + (entry.event === "launch-ended" ? (entry.tokens?.[side] ?? 0) : 0), 0);
  return {
    ...{ repository: run.root, state: condition, ended: state.ending?.why ?? null, startedAt: run.startedAt, endedAt },
    landed: state.landed.map((issue) => ({ issue, title: titles.get(issue) ?? "", commit: commits.get(issue) ?? "" })),
    handedBack: state.handedBack.map(({ issue, kind, reason }) => ({
      ...{ issue, title: titles.get(issue) ?? "", kind, reason },
      next: nextCommands(run.command, issue, kind, baseOf(issue)),
    })),
    saved: lanesOf(seen).map(({ issue, title, stage, pullRequest }) => ({
      issue,
      title,
      stage,
      place: pullRequest?.url ?? branchOf(issue),
    })),
    ...{ time, tokens: { input: spent("input"), output: spent("output") }, timeline },
  };
}

function nextCommands(command: string, issue: string, kind: HandBack["kind"], base: string | undefined): string[] {
  const isDecision = !["stuck", "unachievable", "closed"].includes(kind);
  const again =
    kind === "stuck"
      ? `${command}  # a new run tries it again`
      : `abcd retry ${issue}${isDecision ? "  # once the issue holds your decision" : ""}`;
  return [`abcd logs ${issue}`, ...(base ? [`git diff ${base.slice(0, 10)} ${branchOf(issue)}`] : []), again];
}

/** What is still open at `end` lasted until then. */
function spansOf(entries: Entry[], end: number): Span[] {
  const spans: Span[] = [];
  const open = new Map<string, Span>();
  const close = (name: string, at: number, note?: string): void => {
    const span = open.get(name);
    if (span) Object.assign(span, { to: at, note: note ?? span.note });
    open.delete(name);
  };
  const begin = (name: string, span: Omit<Span, "to">): void => {
    close(name, span.from);
    const begun = { ...span, to: end };
    open.set(name, begun);
    spans.push(begun);
  };
  for (const entry of entries) {
    const { event, at } = entry;
    if (event === "launched") begin(entry.key, { kind: entry.role, from: at, issues: entry.issues, note: "" });
    else if (event === "launch-ended") close(entry.key, at, entry.reason ?? entry.outcome);
    else if (event === "wait") begin(entry.owner, { kind: entry.kind, from: at, issues: [], note: entry.reason });
    else if (event === "wait-ended") close(entry.owner, at);
    else if (event === "dropped")
      for (const name of open.keys()) if (name.startsWith(`${entry.issue}-`)) close(name, at);
  }
  return spans;
}
