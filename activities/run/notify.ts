import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { activity } from "../activity.ts";
import { Entry } from "./journal.ts";
import { publicEvent } from "./public.ts";

/** A slow notice is left to finish by itself rather than hold up an ending. */
const WAITED = 2000;

/** Gives one event to the person's own `notify` command. */
export const notify = activity(Entry, async ({ run }, entry): Promise<void> => {
  if (!run.settings.notify) return;
  const input = `${JSON.stringify({ ...publicEvent(entry), repository: run.root, message: messageOf(entry) })}\n`;
  const options = {
    cwd: run.root,
    input,
    // Without the worker's mark, so that the end of the run does not cut its own notice short.
    env: { ABCD_WORKER: undefined },
    stdout: "ignore",
    stderr: "inherit",
    detached: true,
    timeout: 60_000,
  } as const;
  await Promise.race([execa("/bin/sh", ["-c", run.settings.notify], { ...options, reject: false }), sleep(WAITED)]);
});

function messageOf(entry: Entry): string {
  if (entry.event === "handed-back") return `${entry.issue} is handed back (${entry.kind}): ${entry.reason}`;
  if (entry.event === "wait") return `The run needs you: ${entry.reason}`;
  return entry.event === "ended" ? `The run ended (${entry.ended}). ${entry.reason}`.trim() : entry.event;
}
