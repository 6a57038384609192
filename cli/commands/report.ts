import { writeFile } from "node:fs/promises";
import { Notebook } from "../../activities/lanes/notes.ts";
import { Refusal } from "../../activities/refusal.ts";
import { Journal } from "../../activities/run/journal.ts";
import { publicEvent } from "../../activities/run/public.ts";
import { readSleeps } from "../../activities/run/sleeps.ts";
import { reportPage } from "../report/page.ts";
import { reportOf } from "../report/report.ts";
import { reportText } from "../report/text.ts";
import { lastRun, observe } from "../run/observe.ts";

export async function report({ json, html }: { json?: boolean; html?: string }): Promise<void> {
  const run = lastRun();
  const notes = new Notebook(run.folder);
  const baseOf = (issue: string): string | undefined => notes.read(issue).base;
  const report = reportOf({
    seen: observe(run),
    entries: await new Journal(run).read(),
    sleeps: readSleeps(run),
    baseOf,
  });
  if (html !== undefined) {
    await writeFile(html, reportPage(report)).catch((error) => {
      throw new Refusal(`The page cannot be written: ${error.message}`, "Name a file in a folder that exists.");
    });
    console.error(`Wrote ${html}`);
  }
  if (json) console.log(JSON.stringify(publicEvent({ ...report, timeline: report.timeline.map(publicEvent) })));
  else if (html === undefined) console.log(reportText(report));
}
