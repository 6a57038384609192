import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import type * as z from "zod";
import { Refusal } from "../refusal.ts";
import { makePrivateFolder } from "./home.ts";

/** Undefined where there is no such file. */
export function readJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return schema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch (cause) {
    throw new Refusal(
      `${file} cannot be read: ${(cause as Error).message}`,
      "A newer abcd may have written it. If not, remove it.",
    );
  }
}

/** For a file about a live process. One that is missing, emptied or cut short says nothing. */
export function peekJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(readFileSync(file, "utf8"))).data;
  } catch (error) {
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

export const writeJson = (file: string, value: unknown): void => writeWhole(file, JSON.stringify(value));

/** Whole or not at all, through a power cut or a full disk. Synchronous, so that a read and its write are one step. */
export function writeWhole(file: string, text: string): void {
  makePrivateFolder(path.dirname(file));
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, file);
}
