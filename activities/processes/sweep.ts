import { setTimeout as sleep } from "node:timers/promises";
import { identityOf, type ProcessIdentity, signal, thisBoot } from "./identity.ts";
import { type ProcessEntry, processTable } from "./table.ts";

type Sweep = {
  leader: ProcessIdentity | undefined;
  /** A "NAME=value" that the leader's descendants inherit in their environment. */
  marker: string;
  /** Milliseconds between SIGTERM and SIGKILL. */
  grace: number;
};

const POLL = 15;
/** What outlasts SIGKILL this long is another user's or stuck in the kernel, and waiting would hang the caller. */
const KILL_PATIENCE = 5000;

/** Ends the leader, its session and group, whatever carries the marker, and the descendants of all those. */
export async function endProcesses({ leader, marker, grace }: Sweep): Promise<void> {
  const noted = new Set<string>();
  const killAt = performance.now() + grace;
  let kills = 0;
  for (;;) {
    const left = findFamily(leader, marker, noted);
    if (left.length === 0 || kills * POLL > KILL_PATIENCE) return;
    const overdue = performance.now() >= killAt;
    for (const entry of left) {
      if (overdue) signal(identityOf(entry), "SIGKILL");
      else if (!noted.has(key(entry))) askToEnd(identityOf(entry));
      noted.add(key(entry));
    }
    if (overdue) kills += 1;
    await sleep(POLL);
  }
}

function askToEnd(identity: ProcessIdentity): void {
  signal(identity, "SIGTERM");
  // A stopped process handles nothing until it runs again.
  signal(identity, "SIGCONT");
}

/** `noted` keeps a process in the family after the parent that tied it there has ended. */
function findFamily(leader: ProcessIdentity | undefined, marker: string, noted: Set<string>): ProcessEntry[] {
  const all = processTable.list();
  const others = all.filter(({ pid }) => pid !== process.pid);
  const id = leader && stillNamesItsGroup(leader, all) ? leader.pid : -1;
  const family = new Set([
    ...others.filter((entry) => noted.has(key(entry)) || [entry.pid, entry.group, entry.session].includes(id)),
    ...processTable.carrying(marker, others),
  ]);
  for (const member of family) {
    for (const entry of others) if (entry.parent === member.pid) family.add(entry);
  }
  return [...family];
}

/** A pid is not given out again while a group or session bears it, so a new owner means that ours are gone. */
function stillNamesItsGroup(leader: ProcessIdentity, all: ProcessEntry[]): boolean {
  return (
    leader.boot === thisBoot() && !all.some(({ pid, started }) => pid === leader.pid && started !== leader.started)
  );
}

function key({ pid, started }: ProcessEntry): string {
  return `${pid} ${started}`;
}
