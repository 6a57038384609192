import { condition } from "@temporalio/workflow";
import type { Lane } from "./contract.ts";
import type { Run } from "./run.ts";

/** Renews each claim at half its lease, whatever its lane is doing. A lane whose claim is lost finds it null. */
export async function keepClaims(run: Run): Promise<never> {
  const { lease } = run.rules;
  const dueAt = ({ claimedUntil, fate }: Lane): number =>
    claimedUntil === null || fate ? Infinity : claimedUntil - lease / 2;
  const firstDue = (): number => Math.min(...run.state.lanes.map(dueAt));
  while (true) {
    await condition(() => firstDue() < Infinity);
    const at = firstDue();
    // A new lane's claim can be due before a pull request's long one.
    await run.sleepUntil(at, "Until a claim is due for renewal", () => firstDue() < at);
    // Those that are nearly due go in the same push.
    const due = (): Lane[] => run.state.lanes.filter((lane) => dueAt(lane) <= Date.now() + lease / 4);
    if (due().length === 0) continue;
    await run.persist("claims", "Renew the claims", async ({ renewClaims }) => {
      const lanes = due();
      const ends = await renewClaims(lanes.map(({ issue, pullRequest }) => ({ issue, long: pullRequest !== null })));
      for (const [index, lane] of lanes.entries()) lane.claimedUntil = ends[index] ?? null;
      run.checkpoint.touch();
    });
  }
}
