import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { gitError, nulSeparated, tryGit } from "../git/git.ts";
import type { RunFile } from "../run/run-file.ts";
import { quoted } from "../wall/gate.ts";

const PROGRAMS = String.raw`^(filter\..*\.(clean|smudge|process)|merge\..*\.driver|core\.(hookspath|attributesfile))$`;

const settingsByRun = new WeakMap<RunFile, Promise<Map<string, string>>>();
const flagsByRun = new WeakMap<RunFile, { tip: string; flags: Promise<string[]> }>();

/** The person's git settings that make git run a program: filters, merge drivers and the hooks' folder. */
export function programSettings(run: RunFile): Promise<Map<string, string>> {
  const settings = settingsByRun.get(run) ?? readSettings(run.gitDir, ["--get-regexp", PROGRAMS]);
  settingsByRun.set(run, settings);
  return settings;
}

export async function readSettings(gitDir: string, args: string[]): Promise<Map<string, string>> {
  const { stdout } = await tryGit("/", ["--git-dir", gitDir, "config", "-z", ...args]);
  const entries = nulSeparated(stdout).map((entry) => entry.split("\n"));
  // The runner's own flag would otherwise hide the person's hooks folder.
  const theirs = entries.filter((entry) => entry.join("=") !== "core.hookspath=/dev/null");
  return new Map(theirs.map(([key = "", ...value]) => [key, value.join("\n")]));
}

/**
 * Git takes attributes from the worktree, which are the lane's to write. With these flags a filter that the target
 * does not use is off, and one that it does runs in the person's checkout, where no script is the lane's.
 */
export async function filterFlags(run: RunFile, target: () => Promise<string>): Promise<string[]> {
  const filters = [...(await programSettings(run))].filter(([key]) => key.startsWith("filter."));
  if (filters.length === 0) return [];
  const tip = await target();
  const known = flagsByRun.get(run);
  if (known?.tip === tip) return known.flags;
  const flags = usedFilters(run, tip).then((used) =>
    filters
      .flatMap(([key, command]) => {
        const name = key.slice("filter.".length, key.lastIndexOf("."));
        if (!used.includes(name)) return [`${key}=`, `filter.${name}.required=false`];
        // It is found on PATH, and looks at the file that it is given the name of.
        if (!command || /^git[- ]lfs /.test(command)) return [];
        const root = key.endsWith(".process") ? run.root : run.root.replaceAll("%", "%%");
        return `${key}=unset GIT_DIR GIT_WORK_TREE; cd ${quoted(root)} || exit; ${command}`;
      })
      .flatMap((setting) => ["-c", setting]),
  );
  flagsByRun.set(run, { tip, flags });
  return flags;
}

async function usedFilters(run: RunFile, tip: string): Promise<string[]> {
  const args = ["grep", "-h", "filter=", tip, "--", ":(glob)**/.gitattributes"];
  const tracked = await tryGit(run.root, args);
  // Going on without a filter could commit what it would have encrypted.
  if (tracked.code !== 0 && tracked.code !== 1) throw gitError(args, tracked);
  const named = (await programSettings(run)).get("core.attributesfile")?.replace(/^~/, homedir());
  const global = named ?? path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), ".config"), "git/attributes");
  const own = [path.join(run.gitDir, "info/attributes"), global].filter((file) => existsSync(file));
  const text = [tracked.stdout, ...own.map((file) => readFileSync(file, "utf8"))].join("\n");
  return text.replace(/^\s*#.*/gm, "").match(/(?<=\sfilter=)\S+/g) ?? [];
}
