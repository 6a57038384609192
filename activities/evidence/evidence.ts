import { appendFileSync, closeSync, constants, openSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { activity } from "../activity.ts";
import type { Context } from "../context.ts";
import { Launch } from "../launches/launch.ts";
import { headOf, tailOf } from "../launches/lines.ts";
import { realFolder } from "../real-folder.ts";
import { launchFolder } from "../run/folders.ts";
import { localTier } from "../run/local-tier.ts";
import { LaunchKey } from "../run/state.ts";
import { publishable, shapeOf } from "./shape.ts";

const STREAM_END = 2 ** 20;

const Entry = z.object({
  event: z.enum(["limit", "failure", "decided", "probe", "resumed"]),
  at: z.number(),
  /** The launch that it is about. */
  key: LaunchKey.optional(),
  reset: z.number().nullable().optional(),
  decided: z.enum(["probe", "own launch", "count an attempt", "end the run"]).optional(),
  nextLook: z.number().optional(),
  answer: z.enum(["renewed", "limited", "no answer"]).optional(),
});
export type EvidenceEntry = z.infer<typeof Entry>;

/** Adds a line to one of the run's two evidence files, and gives the file's path in the checkout. */
export const recordEvidence = activity(
  z.object({ kind: z.enum(["limit", "suspect"]), begunAt: z.number(), entry: Entry }),
  (context, { kind, begunAt, entry }): string => {
    const { run } = context;
    const { event, at, key, reset, decided, nextLook, answer } = entry;
    const line = {
      event,
      at: iso(at),
      runner: run.settings.agent,
      ...(key && describe(context, key, at)),
      reset_read: reset === undefined ? undefined : iso(reset),
      decided,
      next_look: nextLook && iso(nextLook),
      answer,
    };
    const name = `drive-${kind}-${new Date(begunAt).toISOString().replace(/[-:]|\.\d+/g, "")}.jsonl`;
    const file = path.join(realFolder(localTier(run.root), "logs"), name);
    const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW } = constants;
    const descriptor = openSync(file, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
    try {
      const isRepeat = tailOf(file, STREAM_END).includes(`{"event":"${event}","at":"${line.at}"`);
      if (!isRepeat) appendFileSync(descriptor, `${JSON.stringify(line)}\n`);
    } finally {
      closeSync(descriptor);
    }
    return path.relative(run.root, file);
  },
);

function describe({ run, agent }: Context, key: string, at: number): object {
  const launch = new Launch(launchFolder(run, key));
  const stream = launch.file("stdout");
  const { billing } = run.settings;
  const start = agent.reader({
    role: "probe",
    billing,
    model: undefined,
    conversation: undefined,
    folder: launch.folder,
  });
  for (const line of headOf(stream, STREAM_END).split("\n")) start.read(line);
  return {
    role: launch.record()?.role,
    version: start.progress.version?.match(/^[\d.]+/)?.[0],
    exit_code: launch.exitCode(),
    silent_for_seconds: Math.max(0, Math.round((at - (launch.heardAt() ?? at)) / 1000)),
    stderr: publishable(headOf(launch.file("stderr"), 4096).split("\n")[0] ?? ""),
    shape: shapeOf(tailOf(stream, STREAM_END).split("\n")),
  };
}

const iso = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());
