import * as z from "zod";
import { printable } from "../text.ts";
import type { Forge } from "./forge.ts";
import { unless } from "./trouble.ts";

const LOG_END = 8000;
const DESCRIBED = 3;

const CheckRun = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullable(),
  app: z.object({ slug: z.string().optional() }).nullable(),
  output: z.object({ title: z.string().nullable(), summary: z.string().nullable(), text: z.string().nullable() }),
});
const Status = z.object({ context: z.string(), state: z.string(), description: z.string().nullable() });

export interface Check {
  name: string;
  /** `held`: it was cancelled or wants someone's approval, which no change of code would mend. */
  state: "running" | "passed" | "failed" | "held";
  said: string;
  /** Its job, where GitHub Actions ran it. */
  job?: number;
}

const STATES: Record<string, Check["state"]> = {
  ...{ queued: "running", in_progress: "running", requested: "running", pending: "running" },
  ...{ success: "passed", neutral: "passed", skipped: "passed" },
  ...{ failure: "failed", timed_out: "failed", error: "failed" },
};

/** CI reports as check runs or as statuses, and neither list holds the other. */
export async function checksOf(forge: Forge, commit: string): Promise<Check[]> {
  const [runs, statuses] = await Promise.all([
    forge.list(`commits/${commit}/check-runs`, CheckRun),
    forge.list(`commits/${commit}/statuses`, Status),
  ]);
  // Every report of a status is listed, the newest first.
  const latest = new Map(statuses.toReversed().map((status) => [status.context, status]));
  return [
    ...runs.map(({ id, name, status, conclusion, app, output }) => ({
      name,
      state: STATES[conclusion ?? status] ?? "held",
      said: [output.title, output.summary, output.text].filter(Boolean).join("\n"),
      job: app?.slug === "github-actions" ? id : undefined,
    })),
    ...[...latest.values()].map(({ context, state, description }) => ({
      name: context,
      state: STATES[state] ?? "held",
      said: description ?? "",
    })),
  ];
}

/** What an implementer is told of failed checks. */
export async function describeFailures(forge: Forge, failed: Check[]): Promise<string> {
  const describe = async ({ name, said, job }: Check, index: number): Promise<string> => {
    const details = index < DESCRIBED ? [said.slice(0, LOG_END), job && (await logEnd(forge, job))] : [];
    return [`"${name}" failed on the pull request.`, ...details].filter(Boolean).join("\n");
  };
  return printable((await Promise.all(failed.map(describe))).join("\n\n"));
}

/** A log can be of any size, and can have expired or be closed to this token. */
async function logEnd(forge: Forge, job: number): Promise<string> {
  const reply = await forge
    .send("GET", `actions/jobs/${job}/logs`, { request: { parseSuccessResponseBody: false } })
    .catch(unless(403, 404, 410));
  let end = "";
  for await (const text of reply?.data?.pipeThrough(new TextDecoderStream()) ?? []) {
    end = (end + text).slice(-8 * LOG_END);
  }
  // What follows the last error is the runner tidying up.
  const untilError = end.match(/^[\s\S]*##\[error\].*/)?.[0] ?? end;
  return untilError.replace(/^\d{4}-\S+Z /gm, "").slice(-LOG_END);
}
