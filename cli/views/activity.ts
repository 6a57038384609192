import type { Agent } from "../../activities/agents/agent.ts";
import { agentNamed } from "../../activities/agents/agents.ts";
import { Launch } from "../../activities/launches/launch.ts";
import { tailOf } from "../../activities/launches/lines.ts";
import { launchFolder } from "../../activities/run/folders.ts";
import type { LaunchRole } from "../../activities/run/journal.ts";
import type { RunFile } from "../../activities/run/run-file.ts";
import { asleepSince, readSleeps } from "../../activities/run/sleeps.ts";
import { oneLine, printable } from "../../activities/text.ts";
import { span } from "./time.ts";

const SILENT_AFTER = 60_000;
const TAIL = 65_536;

export interface Activity {
  /** Such as "12m 3s / 3h": its time awake against its deadline. */
  time: string;
  doing: string;
  silent: boolean;
}

/** What a running launch is doing, from the end of its own output. */
export function activityOf(run: RunFile, key: string, now: number): Activity | undefined {
  const launch = new Launch(launchFolder(run, key));
  const { role, startedAt } = launch.record() ?? {};
  if (!role || !startedAt) return undefined;
  const sleeps = readSleeps(run);
  const awakeSince = (at: number): number => now - at - asleepSince(sleeps, at);
  const lines = tailOf(launch.file("stdout"), TAIL).split("\n");
  const tell = (line: string): string[] => readable(agentNamed(run.settings.agent), role, line);
  const last = oneLine(tell(lines.findLast((line) => tell(line).length > 0) ?? "").at(-1) ?? "");
  const silence = awakeSince(launch.heardAt() ?? startedAt);
  const silent = silence >= SILENT_AFTER;
  return {
    time: `${span(awakeSince(startedAt))} / ${span(run.settings.deadlines[role === "setup" ? "check" : role])}`,
    doing: [silent && `silent for ${span(silence)}`, role === "setup" && "setup", last].filter(Boolean).join(" · "),
    silent,
  };
}

/** One line of a launch's output as a person would read it. */
export function readable(agent: Agent, role: LaunchRole, line: string): string[] {
  if (role !== "setup" && role !== "check") return agent.describe(line);
  return line.trim() ? [printable(line)] : [];
}
