import { appendFileSync } from "node:fs";
import * as z from "zod";
import { Lines } from "../launches/lines.ts";
import { type RunRef, runPath } from "./folders.ts";
import { Cause, Ending, HandBack, IssueId, LaunchKey, ObjectId, Stage, Wait } from "./state.ts";

export const LaunchRole = z.enum(["implementer", "reviewer", "probe", "setup", "check"]);
export type LaunchRole = z.infer<typeof LaunchRole>;

export const Tokens = z.object({ input: z.number(), output: z.number() });
export type Tokens = z.infer<typeof Tokens>;

const launch = { key: LaunchKey, role: LaunchRole, issues: z.array(IssueId) };

export const Happening = z.discriminatedUnion("event", [
  z.object({ event: z.literal("opened"), issue: IssueId, title: z.string() }),
  z.object({ event: z.literal("stage"), issue: IssueId, stage: Stage }),
  z.object({ event: z.literal("launched"), ...launch }),
  z.object({
    event: z.literal("launch-ended"),
    ...launch,
    outcome: z.string(),
    reason: z.string().optional(),
    tokens: Tokens.optional(),
  }),
  z.object({ event: z.literal("rework"), issue: IssueId, cause: Cause, round: z.int() }),
  z.object({ event: z.literal("pull-request"), issue: IssueId, url: z.string() }),
  z.object({ event: z.literal("landed"), issue: IssueId, title: z.string(), commit: ObjectId }),
  HandBack.extend({ event: z.literal("handed-back"), issue: IssueId, title: z.string() }),
  z.object({ event: z.literal("dropped"), issue: IssueId, reason: z.string() }),
  Wait.extend({ event: z.literal("wait"), owner: z.string() }),
  z.object({ event: z.literal("wait-ended"), owner: z.string(), kind: Wait.shape.kind, since: z.number() }),
  z.object({ event: z.literal("evidence"), file: z.string() }),
  z.object({ event: z.literal("bound"), until: z.number().nullable() }),
  z.object({ event: z.literal("ended"), ended: Ending, reason: z.string() }),
]);
export type Happening = z.infer<typeof Happening>;

export const Entry = z.intersection(z.object({ seq: z.int(), at: z.number() }), Happening);
export type Entry = z.infer<typeof Entry>;

/** Begins with a newline, so that a line torn by a crash costs only itself. */
export function appendToJournal(run: RunRef, entries: Entry[]): void {
  if (entries.length === 0) return;
  const lines = entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
  appendFileSync(runPath(run, "events.jsonl"), `\n${lines}`, { mode: 0o600 });
}

/** Reads a run's events; each call of `read` gives those that came since the last. */
export class Journal {
  readonly #lines: Lines;
  readonly #recent = new Map<number, string>();

  constructor(run: RunRef) {
    this.#lines = new Lines(runPath(run, "events.jsonl"));
  }

  async read(): Promise<Entry[]> {
    const entries: Entry[] = [];
    await this.#lines.read((line) => {
      const entry = parse(line);
      if (entry && !this.#isRepeat(entry)) entries.push(entry);
    });
    return entries;
  }

  /** A step that a crash made run twice tells its events twice, under the same numbers. */
  #isRepeat({ seq, event }: Entry): boolean {
    const repeat = this.#recent.get(seq) === event;
    this.#recent.set(seq, event);
    this.#recent.delete(seq - 1000);
    return repeat;
  }
}

function parse(line: string): Entry | undefined {
  try {
    return Entry.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
