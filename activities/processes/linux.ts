import { readdirSync, readFileSync } from "node:fs";
import type { ProcessEntry } from "./table.ts";

export function bootId(): string {
  return readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
}

export function find(pid: number): ProcessEntry | undefined {
  const stat = read(pid, "stat");
  // The name comes first, in parentheses, and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group, session] = fields;
  const [threads, started] = [Number(fields[17]), fields[19]];
  // A process shows as a zombie once its first thread ends, while the others still hold its files and ports.
  if (started === undefined || state === "X" || (state === "Z" && threads <= 1)) return undefined;
  return { pid, parent: Number(parent), group: Number(group), session: Number(session), started };
}

export function list(): ProcessEntry[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => find(Number(name)) ?? []);
}

export function carrying(marker: string, entries: ProcessEntry[]): ProcessEntry[] {
  // Kernel threads, often most of the table, are in session 0 under process 2.
  return entries
    .filter(({ session, parent }) => session !== 0 || parent !== 2)
    .filter(({ pid }) => read(pid, "environ").split("\0").includes(marker));
}

/** Empty for a process that is gone or another user's. Any other error must not pass for a death. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) return "";
    throw error;
  }
}
