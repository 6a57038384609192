import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import type * as z from "zod";
import { makePrivateFolder } from "./home.ts";

/** Undefined where there is no such file. */
export function readJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return schema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch (cause) {
    throw new Error(`${file} cannot be read: ${(cause as Error).message}`, { cause });
  }
}

/** Whole or not at all, through a power cut or a full disk. Synchronous, so that a read and its write are one step. */
export function writeJson(file: string, value: unknown): void {
  makePrivateFolder(path.dirname(file));
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(value), { mode: 0o600, flush: true });
  renameSync(draft, file);
}
