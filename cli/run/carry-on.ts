import type { RunFile } from "../../activities/run/run-file.ts";
import { statusJson } from "../views/status.ts";
import { waitLine } from "../views/words.ts";
import { drive } from "./follow.ts";
import { host } from "./host.ts";
import { observe } from "./observe.ts";

/** Gets a run going, then stays with it under `--drive`, or says how to look in on it. */
export async function carryOn(
  run: RunFile,
  options: { drive?: boolean; json?: boolean; after: number },
): Promise<void> {
  if (options.drive) return drive(run, options);
  await host(run);
  const seen = observe(run);
  if (options.json) return console.log(JSON.stringify(statusJson(seen)));
  const lines = [`The run in ${run.root} goes on without this terminal.`, ...seen.waits.map((wait) => waitLine(wait))];
  console.log([...lines, "  Watch it: abcd status --follow", "  End it:   abcd stop"].join("\n"));
}
