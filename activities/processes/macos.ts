import { spawnSync } from "node:child_process";
import type { ProcessEntry } from "./table.ts";

const COLUMNS = ["-o", "pid=,ppid=,pgid=,stat=,lstart="];

export function bootId(): string {
  return output("/usr/sbin/sysctl", ["-n", "kern.bootsessionuuid"]).trim();
}

export function find(pid: number): ProcessEntry | undefined {
  return parse(output("/bin/ps", [...COLUMNS, "-p", String(pid)]))[0];
}

export function list(): ProcessEntry[] {
  return parse(output("/bin/ps", ["-A", ...COLUMNS]));
}

export function carrying(marker: string, entries: ProcessEntry[]): ProcessEntry[] {
  const lines = output("/bin/ps", ["-AwwE", "-o", "pid=,command="]).split("\n");
  const pids = lines.filter((line) => `${line} `.includes(` ${marker} `)).map((line) => Number.parseInt(line, 10));
  return entries.filter(({ pid }) => pids.includes(pid));
}

function parse(table: string): ProcessEntry[] {
  return table.split("\n").flatMap((line) => {
    const [pid, parent, group, state, ...started] = line.trim().split(/\s+/);
    if (state === undefined || state.startsWith("Z")) return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), started: started.join(" ") };
  });
}

function output(program: string, args: string[]): string {
  // A start time must read the same after the person changes language or time zone.
  const env = { LC_ALL: "en_US.UTF-8", TZ: "UTC" };
  const { stdout, error } = spawnSync(program, args, { env, encoding: "utf8", maxBuffer: 256 * 2 ** 20 });
  if (error) throw error;
  return stdout;
}
