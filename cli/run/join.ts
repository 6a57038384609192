import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../activities/refusal.ts";
import { giveOrders, type RunFile } from "../../activities/run/run-file.ts";
import { personLayer } from "../../activities/settings/file.ts";
import { flagLayer } from "../../activities/settings/layer.ts";
import type { DrainFlags, Scope } from "../flags.ts";
import { moment } from "../views/time.ts";

/** `abcd drain` with a run in progress: `--until` moves its bound, and any other flag must agree with it. */
export async function join(run: RunFile, flags: DrainFlags, { until, ...scope }: Scope): Promise<void> {
  const faults: string[] = [];
  const config = flags.config === undefined ? {} : await personLayer(flags.config, faults);
  if (!config) faults.push(`--config names ${flags.config}, which does not exist.`);
  const typed = Object.entries(scope).filter(([key]) => key in flags);
  const asked = { ...config, ...flagLayer(flags, faults), ...Object.fromEntries(typed) };
  if (faults[0]) throw new Refusal(faults[0], ...faults.slice(1));

  const standing: Record<string, unknown> = { ...run.settings, ...run };
  const differing = Object.entries(asked).filter(([key, value]) => !agrees(value, standing[key]));
  if (differing.length > 0) {
    const has = differing.map(([key]) => `${key} ${JSON.stringify(standing[key])} (--${key})`).join(", ");
    throw new Refusal(
      `A run is in progress with ${has}, and only its bound can change.`,
      "Join it as it is: abcd drain",
      "Or end it first:  abcd stop",
    );
  }
  if (until !== null) await giveOrders(run, () => ({ until }));
  console.error(`Joining the run in progress.${until === null ? "" : ` It now ends ${moment(until)}.`}`);
}

function agrees(asked: unknown, standing: unknown): boolean {
  if (Array.isArray(asked) && Array.isArray(standing)) return isDeepStrictEqual(asked.toSorted(), standing.toSorted());
  if (asked && typeof asked === "object") return isDeepStrictEqual({ ...(standing as object), ...asked }, standing);
  return asked === undefined || asked === standing;
}
