// A lock is a folder of numbered files, and the highest names the holder. Taking it is creating the next number,
// which only one taker can do; releasing it is emptying the file. The highest number is never removed.
import { closeSync, existsSync, ftruncateSync, linkSync, openSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { peekJson } from "../run/files.ts";
import { makePrivateFolder } from "../run/home.ts";
import { isAlive, ownIdentity, ProcessIdentity } from "./identity.ts";

/** Returns the function that releases the lock, or nothing while a live process (this one too) holds it. */
export function tryLock(folder: string): (() => void) | undefined {
  makePrivateFolder(folder);
  for (;;) {
    const last = latest(folder);
    if (holderOf(folder, last)) return undefined;
    const release = create(folder, last + 1);
    // A taker that was frozen may have created a number that others have since passed and removed.
    if (release && latest(folder) === last + 1) {
      for (const old of generations(folder)) if (old <= last) rmSync(path.join(folder, `${old}`), { force: true });
      return release;
    }
    release?.();
  }
}

export async function withLock<T>(folder: string, action: () => T | Promise<T>): Promise<T> {
  let release = tryLock(folder);
  while (!release) {
    await sleep(20);
    release = tryLock(folder);
  }
  try {
    return await action();
  } finally {
    release();
  }
}

export function lockHolder(folder: string): ProcessIdentity | undefined {
  return holderOf(folder, latest(folder));
}

function holderOf(folder: string, generation: number): ProcessIdentity | undefined {
  const holder = peekJson(path.join(folder, `${generation}`), ProcessIdentity);
  return holder && isAlive(holder) ? holder : undefined;
}

function latest(folder: string): number {
  return Math.max(0, ...generations(folder));
}

function generations(folder: string): number[] {
  return existsSync(folder) ? readdirSync(folder).map(Number).filter(Number.isInteger) : [];
}

function create(folder: string, generation: number): (() => void) | undefined {
  const draft = path.join(folder, `draft-${process.pid}`);
  rmSync(draft, { force: true });
  const descriptor = openSync(draft, "wx", 0o600);
  try {
    writeFileSync(descriptor, JSON.stringify(ownIdentity()));
    linkSync(draft, path.join(folder, `${generation}`));
  } catch (error) {
    closeSync(descriptor);
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return undefined;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  let held = true;
  return () => {
    if (!held) return;
    held = false;
    ftruncateSync(descriptor);
    closeSync(descriptor);
  };
}
