import { once } from "node:events";
import { readdirSync } from "node:fs";
import path from "node:path";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { agentNamed } from "../../activities/agents/agents.ts";
import { keepSecret } from "../../activities/evidence/redact.ts";
import { Launch } from "../../activities/launches/launch.ts";
import { Lines } from "../../activities/launches/lines.ts";
import { Refusal } from "../../activities/refusal.ts";
import { launchFolder } from "../../activities/run/folders.ts";
import { type Entry, Journal } from "../../activities/run/journal.ts";
import { publicEvent } from "../../activities/run/public.ts";
import type { RunFile } from "../../activities/run/run-file.ts";
import { secretsOf } from "../../activities/wall/secrets.ts";
import { issueId } from "../flags.ts";
import { isGoing, lastRun, observe } from "../run/observe.ts";
import { readable } from "../views/activity.ts";
import { paint } from "../views/style.ts";
import { dayAndClock } from "../views/time.ts";
import { ENDINGS, eventLine } from "../views/words.ts";

const POLL = 250;

/** The run's events or, for one issue, its events with what each of its launches did. */
export async function logs(text: string | undefined, { follow = false, json = false }): Promise<void> {
  const issue = text === undefined ? undefined : issueId(text);
  const last = lastRun();
  const run = issue && !(follow && isGoing(observe(last))) ? await lastRunWith(last, issue) : last;
  keepSecret(secretsOf(run));
  const journal = new Journal(run);
  let relay: ((toEnd: boolean) => Promise<void>) | undefined;
  process.stdout.on("error", () => process.exit());

  for (let going = true; going; going && (await sleep(POLL))) {
    going = follow && run === last && isGoing(observe(run));
    for (const entry of (await journal.read()).filter((entry) => !issue || concerns(entry, issue))) {
      await relay?.(entry.event === "launch-ended");
      if (issue && entry.event === "launched") relay = relayOf(run, entry, json);
      const line = json ? JSON.stringify(publicEvent(entry)) : lineOf(entry, issue !== undefined);
      if (line) console.log(line);
    }
    await relay?.(!going);
  }
}

function concerns(entry: Entry, issue: string): boolean {
  if ("issues" in entry) return entry.issues.includes(issue);
  return "issue" in entry ? entry.issue === issue : "owner" in entry && [issue, `${issue}-setup`].includes(entry.owner);
}

/** A hand-back is often looked into after later runs. */
async function lastRunWith(last: RunFile, issue: string): Promise<RunFile> {
  for (const id of readdirSync(path.join(last.folder, "runs")).sort().reverse()) {
    const run = id === last.id ? last : { ...last, id };
    if ((await new Journal(run).read()).some((entry) => concerns(entry, issue))) return run;
  }
  throw new Refusal(`No run in this checkout has worked on ${issue}.`, "See what the last one did: abcd report");
}

function lineOf(entry: Entry, ofLane: boolean): string | undefined {
  let line = eventLine(entry);
  if (entry.event === "ended") line = `The run ended: ${ENDINGS[entry.ended]}`;
  if (ofLane && entry.event === "launched") line = paint("bold", `The ${entry.role} starts`);
  if (ofLane && entry.event === "launch-ended") line ??= `The ${entry.role} ends: ${entry.reason ?? entry.outcome}`;
  return line && `${paint("dim", dayAndClock(entry.at))} ${line}`;
}

/** Prints what a launch has written since the last call, no faster than it is read. */
function relayOf(
  run: RunFile,
  { key, role }: Entry & { event: "launched" },
  json: boolean,
): (toEnd: boolean) => Promise<void> {
  const lines = new Lines(new Launch(launchFolder(run, key)).file("stdout"));
  const agent = agentNamed(run.settings.agent);
  let waiting = "";
  const flush = async (): Promise<unknown> => {
    const hasRoom = process.stdout.write(waiting);
    waiting = "";
    return hasRoom ? breathe() : once(process.stdout, "drain");
  };
  const add = (line: string): void => {
    for (const text of readable(agent, role, line))
      waiting += `${json ? JSON.stringify({ event: "output", key, text }) : `    ${text}`}\n`;
  };
  return async (toEnd) => {
    await lines.read(add, toEnd, flush);
    await flush();
  };
}
