import * as z from "zod";
import { didYouMean } from "../did-you-mean.ts";
import { parseDuration } from "./duration.ts";
import { Settings } from "./schema.ts";

type Key = keyof Settings;
type Group = "deadlines" | "waits";

/** What one file, or the flags, set. */
export type Layer = Partial<Omit<Settings, Group>> & { [G in Group]?: Partial<Settings[G]> };

const DURATION = 'a duration such as "90s" or "3h", up to a year';
const WANTED: Record<Key, string> = {
  check: 'a shell command such as "npm test", or false for none',
  setup: 'a shell command such as "npm ci", or false for none',
  protect: 'a list of globs, such as ["migrations/**"]',
  fixRounds: "a whole number from 0 to 100",
  deadlines: 'durations by name, such as { "implementer": "3h" }',
  agent: '"claude" or "codex"',
  model: "the name of a model",
  lanes: "a whole number from 1 to 32",
  checks: "a whole number from 1 to 32",
  copy: 'a list of paths inside the checkout, such as [".env"]',
  openPullRequests: "a whole number, 1 or more",
  keepAwake: "true or false",
  review: "true or false",
  land: '"merge", "pr" or "auto-merge"',
  source: '"ledger" or "github"',
  label: "the name of a GitHub label",
  billing: '"subscription" or "api-key"',
  sandbox: "true or false",
  network: 'a list of hosts, such as ["example.com", "localhost:5432"]',
  env: 'a list of names of variables, such as ["DATABASE_URL"]',
  notify: "a shell command, or null for none",
  waits: 'durations by name, such as { "cap": "10m" }',
  lease: 'a duration from "2s" to "24h"',
};
const FLAGS = ["check", "setup", "agent", "model", "lanes", "review", "land", "source", "label", "billing", "sandbox"];

/** Adds to `faults` whatever is wrong with a file's keys and values, and gives the rest. */
export function fileLayer(values: object, file: string, faults: string[]): Layer {
  return readKeys(values, Settings, (key) => `${file}: ${JSON.stringify(key.slice(0, 80))}`, faults);
}

export function flagLayer(flags: object, faults: string[]): Layer {
  const typed = Object.entries(flags)
    .filter(([key, value]) => FLAGS.includes(key) && value !== undefined)
    .map(([key, value]) => [key, key === "lanes" && /^\d+$/.test(value) ? Number(value) : value]);
  return readKeys(Object.fromEntries(typed), Settings, (key) => `--${key}`, faults);
}

function readKeys(
  values: object,
  { shape }: z.ZodObject,
  name: (key: string) => string,
  faults: string[],
  group = "",
): Layer {
  const layer: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(values)) {
    const schema: z.ZodType | undefined = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!schema) {
      faults.push(`${name(group + key)} is not a setting. ${didYouMean(key, Object.keys(shape))}`);
    } else if (schema instanceof z.ZodObject && isObject(value)) {
      layer[key] = readKeys(value, schema, name, faults, `${key}.`);
    } else if (JSON.stringify(value).includes("\u00A0")) {
      faults.push(
        `${name(group + key)} has a no-break space, as text copied from a page often does. Type a plain one.`,
      );
    } else {
      const parsed = schema.safeParse(group || key === "lease" ? asDuration(value) : asTyped(value, schema));
      const wanted = group ? DURATION : WANTED[key as Key];
      if (parsed.success) layer[key] = parsed.data;
      else faults.push(`${name(group + key)} is ${JSON.stringify(value).slice(0, 80)}, but must be ${wanted}.`);
    }
  }
  return layer;
}

export const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const asDuration = (value: unknown): number | undefined =>
  typeof value === "string" ? parseDuration(value) : undefined;

const asTyped = (value: unknown, schema: z.ZodType): unknown =>
  schema instanceof z.ZodEnum && typeof value === "string" ? value.trim().toLowerCase() : value;
