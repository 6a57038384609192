import type { Exit, Outcome } from "./agent.ts";

/** What a launch came to where its stream names no cause, whichever CLI wrote it. */
export const HANG: Outcome = { kind: "hang", reason: "it had not finished at its deadline" };
export const NO_RESULT: Outcome = { kind: "failed", reason: "it ended without a structured result" };

export function cutShort({ code }: Exit): string {
  return `${code === null ? "it was ended" : `it exited with status ${code}`} before it gave a result`;
}

/** The shell's statuses for a program that is missing or cannot be run. */
export function neverRan({ code }: Exit): boolean {
  return code === 126 || code === 127;
}
