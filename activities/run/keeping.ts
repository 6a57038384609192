import * as z from "zod";
import { activity } from "../activity.ts";
import type { Context } from "../context.ts";
import type { Settings } from "../settings/schema.ts";
import { readCheckpoint, writeCheckpoint } from "./checkpoint.ts";
import { appendToJournal, Entry } from "./journal.ts";
import { currentOrders, giveOrders, type Orders } from "./run-file.ts";
import type { Sleep } from "./sleeps.ts";
import { Slot, State } from "./state.ts";

/** The settings that decisions turn on. No command and no path is among them. */
export interface Rules
  extends Pick<
    Settings,
    "lanes" | "checks" | "review" | "land" | "fixRounds" | "deadlines" | "waits" | "lease" | "openPullRequests"
  > {
  check: boolean;
  setup: boolean;
  notify: boolean;
  watch: boolean;
  max: number | null;
}

export type News = Orders & { sleeps: Sleep[] };

/** A workflow takes no arguments: whatever starts one, it starts from the checkpoint. */
export const restore = activity(z.null(), (context): { state: State; rules: Rules; news: News } => {
  const { run } = context;
  const { lanes, checks, review, land, fixRounds, deadlines, waits, lease, openPullRequests, check, setup, notify } =
    run.settings;
  const facts = { check: !!check, setup: !!setup, notify: !!notify, watch: run.watch, max: run.max };
  const rules = { lanes, checks, review, land, fixRounds, deadlines, waits, lease, openPullRequests, ...facts };
  return { state: readCheckpoint(run), rules, news: newsOf(context) };
});

export const readOrders = activity(z.null(), newsOf);

export const checkpoint = activity(
  z.object({ state: State, entries: z.array(Entry) }),
  ({ run }, { state, entries }) => {
    appendToJournal(run, entries);
    writeCheckpoint(run, state);
  },
);

/** Withdraws the yes, so that nothing more starts; ends every launch; commits what each lane holds. */
export const saveLanes = activity(z.null(), async ({ run, worktrees }): Promise<void> => {
  await giveOrders(run, () => ({ stop: "now" })).catch(() => {});
  await worktrees.saveAll();
});

export const removeWorktrees = activity(z.object({ keep: z.array(Slot) }), async ({ worktrees }, { keep }) => {
  const idle = worktrees
    .all()
    .filter(({ number, tenancy }) => !keep.includes(number) && tenancy?.condition !== "edited");
  await Promise.all(idle.map((worktree) => worktree.slot.exclusively(() => worktree.remove())));
});

function newsOf({ run, sleeps }: Context): News {
  return { ...currentOrders(run), sleeps: sleeps.tick() };
}
