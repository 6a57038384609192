import type { Run } from "./run.ts";

const SUSPECT_AFTER = 3;

/** After several stuck lanes in a row the fault is probably this machine's, not the issues'. */
export const machineIsSuspect = ({ state }: Run): boolean => state.streak.length >= SUSPECT_AFTER;

export function gotStuck(run: Run, issue: string): void {
  run.state.streak.push(issue);
  if (!machineIsSuspect(run)) return;
  const reason = `${run.state.streak.length} lanes in a row got stuck, so lanes now open one at a time (see: abcd logs ${issue})`;
  run.waits.meet("machine", { kind: "outage", reason });
}

/** The machine works after all, so the issues that it failed each get one more turn. */
export function gotThrough(run: Run): void {
  const { state } = run;
  const again = machineIsSuspect(run) ? state.streak.filter((issue) => !state.secondTurns.includes(issue)) : [];
  state.secondTurns.push(...again);
  state.opened -= again.length;
  state.handedBack = state.handedBack.filter(({ issue }) => !again.includes(issue));
  state.streak = [];
  run.waits.end("machine");
  if (again.length > 0) run.changes += 1;
}
