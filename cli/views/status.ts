import { branchOf, worktreePath } from "../../activities/run/folders.ts";
import { publicEvent } from "../../activities/run/public.ts";
import type { Lane } from "../../activities/run/state.ts";
import type { Observed } from "../run/observe.ts";
import { moment } from "./time.ts";
import { count, ENDINGS, waitLine } from "./words.ts";

const NAMED = 20;

/** Those in work, then those that are saved. */
export function lanesOf({ state }: Observed): Lane[] {
  return [...state.lanes.filter(({ begun }) => begun), ...state.saved].filter(({ fate }) => !fate);
}

export function statusJson(seen: Observed | undefined): object {
  if (!seen)
    return { state: "none", ended: null, until: null, waits: [], lanes: [], landed: [], handedBack: [], ui: null };
  const { run, state, condition, waits, ui } = seen;
  const ending = condition === "ended" ? state.ending : null;
  return publicEvent({
    state: condition,
    ended: ending?.why ?? null,
    startedAt: run.startedAt,
    endedAt: ending?.at ?? null,
    until: run.orders.until,
    waits: waits.map(publicEvent),
    lanes: lanesOf(seen).map(({ issue, title, stage, slot, pullRequest }) => ({
      ...{ issue, title, stage, branch: branchOf(issue) },
      worktree: slot === null ? null : worktreePath(run, slot),
      pullRequest: pullRequest?.url ?? null,
    })),
    queued: state.queued,
    landed: state.landed,
    handedBack: state.handedBack.map(publicEvent),
    ui,
  });
}

export function statusText(seen: Observed | undefined): string {
  if (!seen) return "No run has been started in this checkout. Start one: abcd drain";
  const { run, state, condition, waits, ui } = seen;
  const ended = condition === "ended";
  const { landed, handedBack } = state;
  const saved = (lane: Lane): boolean => state.saved.includes(lane);
  return [
    headline(seen),
    !ended && (run.orders.until === null ? "No bound is set." : `It ends ${moment(run.orders.until)}.`),
    ...waits.map((wait) => waitLine(wait)),
    `Landed: ${landed.length > NAMED ? count(landed.length, "issue") : landed.join(", ") || "nothing"}`,
    ...handedBack.map(({ issue, kind, reason }) => `Handed back: ${issue} (${kind}): ${reason}`),
    ...lanesOf(seen).map(
      (lane) =>
        `${saved(lane) ? "Saved" : "In work"}: ${lane.issue} at ${lane.stage}, on ${lane.pullRequest?.url ?? branchOf(lane.issue)}`,
    ),
    !ended && state.queued > 0 && `Queued: ${count(state.queued, "issue")}`,
    !ended && ui && `Web UI: ${ui}`,
    carryOn(seen),
  ]
    .filter(Boolean)
    .join("\n");
}

function headline({ state: { ending }, condition }: Observed): string {
  if (condition !== "ended" || !ending) return `The run is ${condition}.`;
  return `The run ended (${ending.why}): ${ENDINGS[ending.why]}.${ending.detail && `\n  ${ending.detail}`}`;
}

function carryOn(seen: Observed): string | undefined {
  const { condition, state } = seen;
  if (condition === "interrupted") return "Carry on: abcd resume";
  if (condition !== "ended" || (state.ending?.why === "empty" && lanesOf(seen).length === 0)) return undefined;
  const needsBound = ["until", "limit", "outage", "account", "queue"].includes(state.ending?.why ?? "");
  return `Carry on: ${seen.run.command} --drive${needsBound ? " --until <when>" : ""}`;
}
