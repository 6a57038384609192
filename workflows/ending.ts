import { sleep } from "@temporalio/workflow";
import type { Ending, State } from "./contract.ts";
import { attempt, type Run } from "./run.ts";

/** With the network down, claims are left to lapse rather than hold the ending up. */
const RELEASING = 5000;

/** Every ending does the same: ends the launches, saves the lanes and releases their claims. */
export async function endRun(run: Run, ending: NonNullable<State["ending"]>): Promise<Ending> {
  const { state } = run;
  await run.checkpoint.save();
  const saving = attempt(run.act("End the launches and save the lanes").saveLanes(null));
  await Promise.all([saving, giveUpClaimsInTime(run)]);

  const kept = state.lanes.filter((lane) => lane.begun || lane.work || lane.continues || lane.fate);
  const saved = kept.map((lane) => ({
    ...lane,
    continues: lane.continues || (lane.launch !== null && lane.readyAt !== null),
    launch: null,
  }));
  Object.assign(state, { saved: [...saved, ...state.saved], lanes: [], checks: [] });
  for (const owner of Object.keys(state.waits)) delete state.waits[owner];
  await attempt(
    run.act("Remove idle worktrees").removeWorktrees({ keep: state.saved.flatMap(({ slot }) => slot ?? []) }),
  );

  const entry = run.checkpoint.add({ event: "ended", ended: ending.why, reason: ending.detail });
  if (run.rules.notify) await attempt(run.act("Notify the person").notify(entry));
  ending.at = Date.now();
  await run.checkpoint.save();
  return ending.why;
}

/** A lane with an open pull request keeps its claim, since it still holds its issue. */
async function giveUpClaims(run: Run): Promise<void> {
  const { state } = run;
  const inWork = state.lanes.filter(({ fate, pullRequest }) => !fate && !pullRequest).map(({ issue }) => issue);
  const settled = state.lanes.filter(({ fate }) => fate);
  await Promise.all([
    inWork.length > 0 && attempt(run.act("Release the claims").releaseClaims(inWork)),
    settled.length > 0 && attempt(run.closer.closeNow(run.act("Close the lanes that are settled"), settled)),
  ]);
}

async function giveUpClaimsInTime(run: Run): Promise<void> {
  let over = false;
  const finishing = (task: () => Promise<void>) => async (): Promise<void> => {
    await task();
    over = true;
  };
  const timeOut = (): Promise<void> => sleep(RELEASING, { summary: "The time that releasing the claims may take" });
  await run.together([finishing(() => giveUpClaims(run)), finishing(timeOut)], () => over);
}
