import path from "node:path";
import * as z from "zod";
import { withLock } from "../processes/lock.ts";
import { Settings } from "../settings/schema.ts";
import { fullDisk, giveUpRoom } from "./disk.ts";
import { readJson, writeJson } from "./files.ts";
import { IssueId } from "./state.ts";

/** What the person may change while the run goes on. */
const Orders = z.object({
  until: z.number().nullable(),
  stop: z.enum(["now", "finish"]).nullable(),
  wokenAt: z.number(),
  /** When each hand-back was last lifted. */
  retried: z.record(IssueId, z.number()),
});
export type Orders = z.infer<typeof Orders>;

/** The person's yes. Commands, paths and the bound come from here, never through Temporal. */
const RunFile = z.object({
  format: z.literal(1),
  id: z.string(),
  startedAt: z.number(),
  root: z.string(),
  gitDir: z.string(),
  target: z.string(),
  origin: z.enum(["none", "github", "other"]),
  holder: z.string(),
  copy: z.string(),
  settings: Settings,
  max: z.number().nullable(),
  only: z.array(IssueId),
  skip: z.array(IssueId),
  watch: z.boolean(),
  /** The command that would start a run like this one, bar its bound. */
  command: z.string(),
  /** The names, never the values, of the variables that it was started with and needs. */
  variables: z.array(z.string()),
  /** Whether it runs on a Temporal server that abcd does not manage. */
  ownServer: z.boolean(),
  orders: Orders,
});
export type RunFile = z.infer<typeof RunFile> & { folder: string };

export const runFilePath = (folder: string): string => path.join(folder, "run.json");

/** The checkout's present or last run. */
export function readRunFile(folder: string): RunFile | undefined {
  const run = readJson(runFilePath(folder), RunFile);
  return run && { ...run, folder };
}

export function writeRunFile({ folder, ...run }: RunFile): void {
  writeJson(runFilePath(folder), run);
}

/** The orders as they stand now. A run that another has replaced is stopped. */
export function currentOrders({ folder, id, orders }: RunFile): Orders {
  const current = readRunFile(folder);
  return current?.id === id ? current.orders : { ...orders, stop: "now" };
}

export const isOver = ({ stop, until }: Orders, by: number = Date.now()): boolean =>
  stop === "now" || (until !== null && by >= until);

export function giveOrders(run: RunFile, change: (orders: Orders) => Partial<Orders>): Promise<void> {
  if (fullDisk(run.folder)) giveUpRoom(run.folder);
  return withLock(path.join(run.folder, "locks", "orders"), async () => {
    const current = readRunFile(run.folder);
    if (current?.id === run.id) writeRunFile({ ...current, orders: { ...current.orders, ...change(current.orders) } });
  });
}

export const missingVariables = (run: RunFile): string[] => run.variables.filter((name) => !process.env[name]);
