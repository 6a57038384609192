import * as z from "zod";

const text = z
  .string()
  .regex(/^[^\0]*$/)
  .regex(/\S/);
const command = z.union([text, z.literal(false)]);
const milliseconds = z
  .int()
  .min(1)
  .max(365 * 86_400_000);

/** The settings of a run once every layer is resolved. Durations are in milliseconds. */
export const Settings = z.object({
  check: command,
  setup: command,
  protect: z.array(text),
  fixRounds: z.int().min(0).max(100),
  deadlines: z.object({ implementer: milliseconds, reviewer: milliseconds, check: milliseconds, probe: milliseconds }),
  agent: z.enum(["claude", "codex"]),
  model: z
    .string()
    .regex(/^[^\s\0-][^\n\0]*$/)
    .nullable(),
  lanes: z.int().min(1).max(32),
  checks: z.int().min(1).max(32),
  copy: z.array(text.refine((path) => !/^[/~]/.test(path) && !path.split("/").includes(".."))),
  openPullRequests: z.int().min(1),
  keepAwake: z.boolean(),
  review: z.boolean(),
  land: z.enum(["merge", "pr", "auto-merge"]),
  source: z.enum(["ledger", "github"]),
  label: text,
  billing: z.enum(["subscription", "api-key"]),
  sandbox: z.boolean(),
  network: z.array(z.string().regex(/^((\*\.)?[\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/i)),
  env: z.array(z.string().regex(/^[A-Za-z_]\w*$/)),
  notify: text.nullable(),
  waits: z.object({ first: milliseconds, cap: milliseconds, namedProbe: milliseconds, patience: milliseconds }),
  // No claim holds for longer than a day.
  lease: z.int().min(2000).max(86_400_000),
});
export type Settings = z.infer<typeof Settings>;
