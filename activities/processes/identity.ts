import * as z from "zod";
import { type ProcessEntry, processTable } from "./table.ts";

/** Names one process for ever, which a pid alone does not. */
export const ProcessIdentity = z.object({ pid: z.int().positive(), started: z.string(), boot: z.string() });
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

export function identify(pid: number): ProcessIdentity | undefined {
  const entry = processTable.find(pid);
  return entry && identityOf(entry);
}

export function ownIdentity(): ProcessIdentity {
  return ProcessIdentity.parse(identify(process.pid));
}

export function identityOf({ pid, started }: ProcessEntry): ProcessIdentity {
  return { pid, started, boot: thisBoot() };
}

/** False for a zombie, a reused pid and another boot; true for a process that is stopped. */
export function isAlive({ pid, started, boot }: ProcessIdentity): boolean {
  return boot === thisBoot() && processTable.find(pid)?.started === started;
}

export function signal(identity: ProcessIdentity, name: NodeJS.Signals): void {
  if (!isAlive(identity)) return;
  try {
    process.kill(identity.pid, name);
  } catch {
    // It has just ended, or it became another user's.
  }
}

let boot: string | undefined;

export function thisBoot(): string {
  boot ??= processTable.bootId();
  return boot;
}
