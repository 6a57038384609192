import { readJson, writeJson } from "./files.ts";
import { type RunRef, runPath } from "./folders.ts";
import { State } from "./state.ts";

export function readCheckpoint(run: RunRef): State {
  const file = runPath(run, "checkpoint.json");
  const state = readJson(file, State);
  if (!state) throw new Error(`${file} is missing`);
  return state;
}

export function writeCheckpoint(run: RunRef, state: State): void {
  writeJson(runPath(run, "checkpoint.json"), state);
}

export const hasEnded = (state: State): boolean => state.ending?.at != null;
