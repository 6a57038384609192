import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { isSecretName, redact } from "../evidence/redact.ts";
import { tryGit } from "../git/git.ts";
import { readFileAt } from "../git/objects.ts";
import type { RunFile } from "../run/run-file.ts";

/** Shorter values would match ordinary words. */
const SHORTEST = 8;
const LARGEST_FILE = 100_000;
const MOST_FILES = 200;

const ASSIGNMENT = /([\w.-]{1,80})["']?[ \t]*[=:][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"']+))/g;

/** The secrets that a run's launches are given: in its `copy` files and in its variables. */
export function secretsOf({ root, settings, variables }: RunFile): string[] {
  const texts = settings.copy
    .flatMap((file) => smallFiles(path.join(root, file)))
    .map((file) => readFileSync(file, "utf8"));
  const pairs = [
    ...[...settings.env, ...variables].map((name) => [name, process.env[name]]),
    ...texts.flatMap((text) => [...text.matchAll(ASSIGNMENT)].map(([, name, a, b, c]) => [name, a ?? b ?? c])),
  ];
  const values = pairs.flatMap(([name = "", value = ""]) => {
    const password = value.match(/:\/\/[^\s/:@]*:([^\s/]+)@/)?.[1];
    return password ?? (isSecretName(name) || redact(value) !== value ? value.trim() : []);
  });
  const keyLines = texts
    .filter((text) => text.includes("PRIVATE KEY"))
    .flatMap((text) => text.match(/[\w+/]{64}/g) ?? []);
  return [...new Set([...values, ...keyLines])].filter((value) => value.length >= SHORTEST);
}

/** Those of a lane's changed files that hold a secret. A value that the base holds, as an example does, is none. */
export async function filesWithSecrets(run: RunFile, base: string, head: string, files: string[]): Promise<string[]> {
  const secrets = secretsOf(run);
  const found = new Set<string>();
  for (const file of secrets.length > 0 ? files : []) {
    const text = `${file}\n${await readFileAt(run.root, head, file)}`;
    for (const secret of secrets.filter((secret) => text.includes(secret))) {
      const { code } = await tryGit(run.root, ["grep", "-qF", "-f", "-", base], { input: secret });
      if (code !== 0) found.add(file);
    }
  }
  return [...found];
}

function smallFiles(place: string): string[] {
  const found = statSync(place, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found?.isFile() && found.size <= LARGEST_FILE ? [place] : [];
  const entries = readdirSync(place, { withFileTypes: true }).filter((entry) => !entry.isSymbolicLink());
  return entries.flatMap(({ name }) => smallFiles(path.join(place, name))).slice(0, MOST_FILES);
}
