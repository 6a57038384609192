import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { tailOf } from "../../launches/lines.ts";
import { readJson, writeJson } from "../../run/files.ts";
import type { Environment, Trouble } from "../agent.ts";
import { parseJson } from "../json-line.ts";
import { lenient, number } from "../lenient.ts";
import { codexHome } from "./config.ts";

/** Usage is noted after each answer, so no more than one answer follows it. */
const SESSION_END = 2 ** 18;

const Sessions = z.object({ folder: z.string(), since: z.number() });
const Window = lenient(z.object({ used_percent: z.number(), resets_at: number }));
const Usage = z.object({
  timestamp: z.string().transform(Date.parse),
  payload: z.object({
    rate_limits: z.object({
      primary: Window,
      secondary: Window,
      credits: lenient(z.object({ has_credits: z.boolean() })),
    }),
  }),
});

/** Keeps beside a launch's stream where its session file will be. A continued one holds earlier launches' usage too. */
export function noteSessions(folder: string, environment: Environment): void {
  writeJson(fileIn(folder), { folder: path.join(codexHome(environment), "sessions"), since: Date.now() });
}

/** Past its limit, an account goes on to bought credits with no word on the stream. Only the session file shows it. */
export class Credits {
  readonly #sessions: z.infer<typeof Sessions> | undefined;
  #file: string | undefined;

  constructor(folder: string) {
    this.#sessions = readJson(fileIn(folder), Sessions);
  }

  /** The limit, if the last answer came with a window used up and credits to spend. */
  inUse(conversation: string): (Trouble & { kind: "limit" }) | undefined {
    if (!this.#sessions) return undefined;
    this.#file ??= sessionFile(this.#sessions.folder, conversation);
    const lines = this.#file ? tailOf(this.#file, SESSION_END).split("\n") : [];
    const usage = Usage.safeParse(parseJson(lines.findLast((line) => line.includes('"rate_limits":{')) ?? "")).data;
    if (!usage || usage.timestamp < this.#sessions.since) return undefined;
    const { primary, secondary, credits } = usage.payload.rate_limits;
    const resets = [primary, secondary].flatMap((it) => (it && it.used_percent >= 100 ? (it.resets_at ?? 0) : []));
    if (!credits?.has_credits || resets.length === 0) return undefined;
    const reason = "The usage limit is reached, and Codex went on to bought credits";
    return { kind: "limit", reason, resetsAt: Math.max(...resets) * 1000 || null };
  }
}

const fileIn = (folder: string): string => path.join(folder, "sessions.json");

function sessionFile(folder: string, conversation: string): string | undefined {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const name = names.find((name) => name.endsWith(`-${conversation}.jsonl`));
  return name && path.join(folder, name);
}
