import { homedir } from "node:os";
import path from "node:path";
import picomatch from "picomatch";
import { readFileAt } from "../git/objects.ts";
import type { RunFile } from "../run/run-file.ts";
import { filesWithSecrets } from "../wall/secrets.ts";
import { programSettings } from "../worktrees/drivers.ts";

/** What runs with someone's authority, or tells a drain what to do. */
const ALWAYS = [
  ".abcd/**",
  ...[".github/workflows/**", ".github/actions/**", ".gitlab-ci.yml", ".gitlab/ci/**", ".circleci/**", ".buildkite/**"],
  ...[".forgejo/workflows/**", ".gitea/workflows/**", ".travis.yml", "Jenkinsfile", "azure-pipelines.yml"],
  ...[
    "bitbucket-pipelines.yml",
    ".husky/**",
    ".githooks/**",
    "{,.}lefthook*",
    ".pre-commit-config.yaml",
    ".gitmodules",
    ".lfsconfig",
  ],
  ...["**/.claude/**", "**/.codex/**", "**/.mcp.json"],
];

/** With the person's hooks folder and the scripts of their filters and merge drivers, where the repository holds them. */
export async function protectedPaths(run: RunFile): Promise<string[]> {
  const named = [...(await programSettings(run))].flatMap(([key, value]) =>
    key.startsWith("core.") ? value : (value.match(/[^\s"';|&]*[./][^\s"';|&]+/g) ?? []),
  );
  const inside = named
    .map((place) => path.relative(run.root, path.resolve(run.root, place.replace(/^~/, homedir()))))
    .filter((place) => place && !place.startsWith("../"));
  return [...new Set([...ALWAYS, ...inside, ...run.settings.protect])];
}

/** Why a lane that changes these files may not land, if it may not. */
export async function breachOf(
  run: RunFile,
  base: string,
  head: string,
  changed: string[],
): Promise<string | undefined> {
  const forbidden = changed.filter(matcherOf(await protectedPaths(run)));
  if (forbidden.length > 0) return `It changes protected paths: ${forbidden.join(", ")}`;
  for (const file of changed.filter((file) => /(^|\/)\.gitattributes$/i.test(file))) {
    const [before, after] = await Promise.all([base, head].map((commit) => driverLines(run, commit, file)));
    if (before !== after) return `It changes which filters or merge drivers git runs, in ${file}`;
  }
  const leaking = await filesWithSecrets(run, base, head, changed);
  return leaking.length > 0 ? `It puts a secret from "copy" or the environment into: ${leaking.join(", ")}` : undefined;
}

/** A folder's name protects what is in it. Case is ignored, as it is by the file systems that most laptops have. */
function matcherOf(globs: string[]): (file: string) => boolean {
  const patterns = globs.map((pattern) => pattern.replace(/^\.?\/|\/$/g, ""));
  const matches = picomatch([...patterns, ...patterns.map((pattern) => `${pattern}/**`)], { dot: true, nocase: true });
  return (file) => matches(file);
}

async function driverLines({ root }: RunFile, commit: string, file: string): Promise<string> {
  const lines = ((await readFileAt(root, commit, file)) ?? "").split("\n").map((line) => line.trim());
  return lines.filter((line) => /\s([-!]?filter\b|merge=(?!(union|text|binary)(\s|$)))/.test(line)).join("\n");
}
