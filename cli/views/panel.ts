import path from "node:path";
import type { Lane } from "../../activities/run/state.ts";
import { oneLine } from "../../activities/text.ts";
import type { Observed } from "../run/observe.ts";
import { activityOf } from "./activity.ts";
import { paint } from "./style.ts";
import { localTime, moment, span } from "./time.ts";

const BAR = 20;

/** The run at a glance, in at most `rows` lines. Whoever shows it cuts them to the width. */
export function panel(seen: Observed, rows: number, now = Date.now()): string[] {
  const lanes = seen.state.lanes.filter(({ begun, fate }) => begun && !fate);
  const head = ["", ...progress(seen, lanes.length, now), ...seen.waits.flatMap((wait) => waitLines(wait, now))];
  const room = Math.max(1, rows - head.length);
  const width = Math.max(...lanes.map(({ issue }) => issue.length));
  // With room, a lane's title has a line of its own.
  const roomy = lanes.length * 2 <= room;
  const shown = roomy || lanes.length <= room ? lanes : lanes.slice(0, room - 1);
  const lines = shown.flatMap((lane) => {
    const name = paint("bold", lane.issue.padEnd(width));
    return roomy
      ? [`${name}  ${lane.title}`, `  ${laneLine(seen, lane, now)}`]
      : `${name}  ${laneLine(seen, lane, now)}`;
  });
  const more = shown.length < lanes.length ? [paint("dim", `and ${lanes.length - shown.length} more lanes`)] : [];
  return [...head, ...lines, ...more].slice(0, rows);
}

function progress({ run, state }: Observed, inWork: number, now: number): string[] {
  const { until, stop } = run.orders;
  const [landed, handedBack] = [state.landed.length, state.handedBack.length];
  const queued = state.queued + state.lanes.filter(({ begun, fate }) => !begun && !fate).length;
  const filled = Math.round((BAR * (landed + handedBack)) / (landed + handedBack + inWork + queued || 1));
  const bar = paint("green", "█".repeat(filled)) + paint("dim", "░".repeat(BAR - filled));
  const end = stop ? "stopping" : until === null ? "no bound" : `ends ${moment(until, now)}`;
  return [
    `${paint("bold", oneLine(path.basename(run.root), 24))} → ${oneLine(run.target, 16)} · ${end}`,
    `${bar} ${landed} landed · ${handedBack} handed back · ${inWork} in work · ${queued} queued`,
  ];
}

function waitLines({ kind, reason, since, resetsAt, nextLook }: Observed["waits"][number], now: number): string[] {
  const look = nextLook > now ? `next look in ${span(nextLook - now)}` : "looking now";
  const reset = resetsAt === null ? "" : ` · resets ${localTime(resetsAt, now)}`;
  return [paint("yellow", `Waiting (${kind}) for ${span(now - since)} · ${look}${reset}`), `  ${reason}`];
}

function laneLine({ run, state }: Observed, lane: Lane, now: number): string {
  const key = (lane.launch ?? state.checks.find(({ issues }) => issues.includes(lane.issue))?.launch)?.key;
  const activity = key && activityOf(run, key, now);
  const stage = lane.stage.padEnd(10);
  if (activity)
    return `${stage}${activity.time.padEnd(14)} ${paint(activity.silent ? "yellow" : "dim", activity.doing)}`;
  const isAgents = lane.stage === "implement" || lane.stage === "review";
  const idle = isAgents && state.waits.account ? "waits for the account" : "waits for its turn";
  return stage + paint("dim", lane.pullRequest?.url ?? idle);
}
