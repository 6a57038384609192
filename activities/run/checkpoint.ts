import { readJson, writeJson } from "./files.ts";
import { type RunRef, runPath } from "./folders.ts";
import { initialState, State } from "./state.ts";

/** A run whose folder was deleted is over. Its lanes' branches are still taken up. */
export function readCheckpoint(run: RunRef): State {
  const ending = { why: "stop", detail: "Its checkpoint was deleted.", at: Date.now() } as const;
  return readJson(runPath(run, "checkpoint.json"), State) ?? { ...initialState([], null), ending };
}

export function writeCheckpoint(run: RunRef, state: State): void {
  writeJson(runPath(run, "checkpoint.json"), state);
}

export const hasEnded = (state: State): boolean => state.ending?.at != null;
