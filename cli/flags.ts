import { Refusal } from "../activities/refusal.ts";
import { IssueId } from "../activities/run/state.ts";

/** As commander gives them. The flags that are settings are read by the settings themselves. */
export interface DrainFlags {
  drive?: boolean;
  until?: string;
  watch?: boolean;
  max?: string;
  only?: string[];
  skip?: string[];
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
  config?: string;
}

/** Which issues a run takes, and until when. */
export interface Scope {
  until: number | null;
  watch: boolean;
  max: number | null;
  only: string[];
  skip: string[];
  /** What was typed, bar the bound and how the run is shown. */
  command: string;
}

export async function scopeOf(flags: DrainFlags): Promise<Scope> {
  const { until, watch = false, max, only = [], skip = [] } = flags;
  if (max !== undefined && !/^[1-9]\d{0,8}$/.test(max)) {
    throw new Refusal(
      `--max is ${JSON.stringify(max)}, but it takes a whole number from 1 up.`,
      "For example: --max 5",
    );
  }
  return {
    until: until === undefined ? null : await boundOf(until),
    watch,
    max: max === undefined ? null : Number(max),
    only: issueIds(only),
    skip: issueIds(skip),
    command: commandOf(flags),
  };
}

function commandOf({ drive, until, watch, yes, json, dryRun, ...flags }: DrainFlags): string {
  const quoted = (word: string): string => (/^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
  const words = Object.entries(flags).flatMap(([name, value]: [string, string | string[] | boolean]) =>
    typeof value === "boolean" ? `--${value ? "" : "no-"}${name}` : [`--${name}`, ...[value].flat().map(quoted)],
  );
  return ["abcd drain", ...words].join(" ");
}

export async function boundOf(when: string): Promise<number> {
  const { parseWhen } = await import("./when.ts");
  return (await parseWhen(when, new Date())).getTime();
}

export function issueId(text: string): string {
  const id = text.trim().toLowerCase().replace(/^#/, "gh-");
  if (IssueId.safeParse(id).success) return id;
  throw new Refusal(
    `${JSON.stringify(text)} is not an issue's id.`,
    "Ids look like iss-7 or gh-7. List them: abcd drain --dry-run",
  );
}

const issueIds = (words: string[]): string[] => [
  ...new Set(words.flatMap((word) => word.split(",").filter(Boolean)).map(issueId)),
];
