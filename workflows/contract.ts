// All that workflows take from activities: types, and only through here.
export type { Ran } from "../activities/checks/command.ts";
export type { EvidenceEntry } from "../activities/evidence/evidence.ts";
export type { Activities } from "../activities/index.ts";
export type { Step } from "../activities/lanes/conclude.ts";
export type { Queue } from "../activities/lanes/find-work.ts";
export type { Verdict } from "../activities/lanes/run-role.ts";
export type { Answer } from "../activities/launches/probe.ts";
export type { Entry, Happening, LaunchRole } from "../activities/run/journal.ts";
export type { News, Rules } from "../activities/run/keeping.ts";
export type { Commit, Ending, Fate, Lane, Launch, Stage, State, Wait } from "../activities/run/state.ts";
