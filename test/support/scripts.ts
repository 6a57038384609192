import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { buildSync } from "esbuild";
import { onTestFinished, vi } from "vitest";

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "abcd-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Makes a runnable file of `source`, which imports the product by paths from the repository's root. */
export function bundleScript(source, folder = scratchFolder()) {
  const outfile = path.join(folder, "script.mjs");
  buildSync({
    stdin: { contents: source, resolveDir: path.join(import.meta.dirname, "../..") },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    banner: { js: 'import { createRequire as $r } from "node:module"; const require = $r(import.meta.url);' },
  });
  return outfile;
}

/** Starts a process that the test may kill, and that is killed after the test otherwise. */
export function startProcess(program, args, options = {}) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"], ...options });
  const exited = once(child, "exit");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  return { child, exited, kill, nextLine: async () => (await lines.next()).value };
}

export function writeProgram(file, shell) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${shell}\n`, { mode: 0o755 });
  return file;
}

export function eventually(condition) {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 10 });
}
