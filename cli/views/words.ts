import type { Entry } from "../../activities/run/journal.ts";
import type { Ending, Wait } from "../../activities/run/state.ts";
import { localTime, moment, span } from "./time.ts";

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const ENDINGS: Record<Ending, string> = {
  empty: "nothing is left to take",
  cap: "it opened as many lanes as --max allows",
  until: "the bound came",
  stop: "it was stopped",
  refused: "the agent cannot run",
  limit: "a usage limit outlasted the patience of a run with no bound",
  outage: "an outage outlasted the patience of a run with no bound",
  account: "the account needed you for longer than a run with no bound waits",
  queue: "the queue stood still for longer than a run with no bound waits",
};

export function waitLine({ kind, reason, since, resetsAt, nextLook }: Omit<Wait, "looks">, now = Date.now()): string {
  const reset = resetsAt === null ? "" : `, resets ${moment(resetsAt, now)}`;
  const next = nextLook > now ? `next look ${moment(nextLook, now)}` : "looking now";
  return `Waiting (${kind}) since ${localTime(since, now)}${reset}, ${next}: ${reason}`;
}

/** One event as a sentence; undefined for one that the lines around it already tell. */
export function eventLine(entry: Entry): string | undefined {
  switch (entry.event) {
    case "opened":
      return `${entry.issue} opened: ${entry.title}`;
    case "stage":
      return entry.stage === "implement" ? undefined : `${entry.issue} goes to ${entry.stage}`;
    case "launch-ended":
      return launchLine(entry);
    case "rework":
      return `${entry.issue} goes back to the implementer (${entry.cause}, round ${entry.round})`;
    case "pull-request":
      return `${entry.issue} has a pull request: ${entry.url}`;
    case "landed":
      return `${entry.issue} landed as ${entry.commit.slice(0, 7)}`;
    case "handed-back":
      return `${entry.issue} handed back (${entry.kind}): ${entry.reason}`;
    case "dropped":
      return `${entry.issue} dropped: ${entry.reason}`;
    case "wait":
      return waitLine(entry, entry.at);
    case "wait-ended":
      return `The ${entry.kind} wait is over after ${span(entry.at - entry.since)}`;
    case "evidence":
      return `Evidence: ${entry.file}`;
    case "bound":
      return entry.until === null ? undefined : `The bound is now ${moment(entry.until, entry.at)}`;
    default:
      return undefined;
  }
}

function launchLine({ role, issues, outcome, reason }: Entry & { event: "launch-ended" }): string | undefined {
  const who = role === "probe" ? "The probe" : `${issues.join(", ") || "The target's"} ${role}`;
  if (outcome === "hang") return `${who} hung and was killed at its deadline; its work is kept`;
  if (outcome === "failed") return `${who} failed: ${reason}`;
  if (outcome === "interrupted") return `${who} was interrupted`;
  if (role === "probe") return outcome === "done" ? "The probe was answered" : `The probe met: ${outcome}`;
  return undefined;
}
