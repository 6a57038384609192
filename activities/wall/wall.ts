import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { homedir, tmpdir, userInfo } from "node:os";
import path from "node:path";
import type { Environment, Wall } from "../agents/agent.ts";
import { redact } from "../evidence/redact.ts";
import { abcdHome, makePrivateFolder } from "../run/home.ts";
import type { RunFile } from "../run/run-file.ts";
import { homeVariables, withoutLogins, writeToolSettings } from "./home.ts";
import { isWithin, toolchains } from "./toolchains.ts";

interface Walled {
  worktree: { path: string; number: number };
  /** `target` is for `setup` on the target's own tree, and is the one cache that no lane can write. */
  cache: "target" | "lanes";
  readOnly?: boolean;
  /** The launch's environment, and the names in it that are the agent CLI's own. */
  env: Environment;
  withheld?: string[];
}

export const cacheFolder = (run: RunFile, name: Walled["cache"] | "settings"): string =>
  realpathSync(makePrivateFolder(path.join(run.folder, "caches", name)));

/** The wall for a worktree's next launch, with an empty temporary folder. */
export function wallAround(run: RunFile, { worktree, cache, readOnly, env, withheld = [] }: Walled): Wall {
  const [home, settings] = [cacheFolder(run, cache), cacheFolder(run, "settings")];
  const temp = freshTemp(path.join(run.folder, "tmp", `${worktree.number}`));
  const link = linkTo(home, path.join(run.folder, "homes", `${worktree.number}`));
  const own = real([worktree.path]);
  const closed = real([abcdHome(), run.root, run.gitDir, ...otherWorktrees(run.gitDir), ...logins()]);
  const hidden = [...real(personal()), ...closed];
  const tools = toolchains(env);
  const usable = real(tools.folders).filter(
    (folder) => !closed.some((place) => isWithin(place, folder)) && !hidden.some((place) => isWithin(folder, place)),
  );
  writeToolSettings(settings);
  return {
    writable: [...(readOnly ? [] : own), home, temp],
    hidden: [...new Set(hidden)],
    readable: [
      ...new Set([...own, settings, path.dirname(link), ...usable, ...real(historyOf(run.gitDir, worktree.path))]),
    ],
    network: run.settings.network,
    env: { ...withoutLogins(env), ...tools.env, ...homeVariables(link), TMPDIR: temp, ABCD_TOOL_SETTINGS: settings },
    withheld,
  };
}

/** Hidden whole, since no list of the files that hold credentials is complete. */
function personal(): string[] {
  const { XDG_CONFIG_HOME, XDG_DATA_HOME, XDG_STATE_HOME, XDG_CACHE_HOME, XDG_RUNTIME_DIR } = process.env;
  const xdg = [XDG_CONFIG_HOME, XDG_DATA_HOME, XDG_STATE_HOME, XDG_CACHE_HOME, XDG_RUNTIME_DIR];
  const shared = process.platform === "linux" ? [tmpdir(), "/tmp", "/var/tmp", "/run/user", "/run/secrets"] : [];
  return [homedir(), accountHome(), ...xdg, ...shared].flatMap((folder) => folder ?? []);
}

/** A container's user may have no account. */
function accountHome(): string | undefined {
  try {
    return userInfo().homedir;
  } catch {
    return undefined;
  }
}

/** Credentials that the person has moved out of their home. */
function logins(): string[] {
  const names = [
    "CLAUDE_CONFIG_DIR CODEX_HOME GH_CONFIG_DIR GNUPGHOME DOCKER_CONFIG KUBECONFIG CLOUDSDK_CONFIG NETRC",
    "AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS CLAUDE_CODE_CLIENT_KEY GIT_CONFIG_GLOBAL",
    "NPM_CONFIG_USERCONFIG npm_config_userconfig TEMPORAL_CONFIG_FILE TEMPORAL_TLS_CLIENT_KEY_PATH",
  ].flatMap((group) => group.split(" "));
  const { CARGO_HOME } = process.env;
  const cargo = CARGO_HOME ? [path.join(CARGO_HOME, "credentials.toml")] : [];
  return [...names.flatMap((name) => process.env[name] ?? []), ...cargo];
}

function otherWorktrees(gitDir: string): string[] {
  const folder = path.join(gitDir, "worktrees");
  const linked = existsSync(folder) ? readdirSync(folder).map((name) => textOf(folder, name, "gitdir").trim()) : [];
  const main = path.basename(gitDir) === ".git" ? [gitDir] : [];
  return [...main, ...linked.filter(Boolean)].map((link) => path.dirname(link));
}

/** What read-only git needs. The repository's settings can hold a token, so git goes without them where it can. */
function historyOf(gitDir: string, worktree: string): string[] {
  const config = textOf(gitDir, "config");
  const needsConfig = /objectformat|refstorage/i.test(config) && redact(config) === config;
  const parts = ["HEAD", "objects", "refs", "packed-refs", "reftable", "shallow", "info"];
  const borrowed = textOf(gitDir, "objects/info/alternates").split("\n").filter(Boolean);
  return [
    ...[...parts, ...(needsConfig ? ["config"] : [])].map((part) => path.join(gitDir, part)),
    path.join(gitDir, "worktrees", path.basename(worktree)),
    ...borrowed.map((objects) => path.resolve(gitDir, "objects", objects)),
  ];
}

/** Tools such as pnpm and uv write their cache's path into the worktree, so either cache goes by the same one. */
function linkTo(home: string, folder: string): string {
  const link = path.join(realpathSync(makePrivateFolder(folder)), "home");
  rmSync(link, { force: true });
  symlinkSync(home, link);
  return link;
}

function freshTemp(parent: string): string {
  try {
    rmSync(parent, { recursive: true, force: true });
  } catch {
    // A test left a read-only folder, which the new one does not depend on.
  }
  return realpathSync(mkdtempSync(`${makePrivateFolder(parent)}/`));
}

function textOf(...parts: string[]): string {
  const file = path.join(...parts);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

const real = (paths: string[]): string[] =>
  paths
    .filter((place) => path.isAbsolute(place) && existsSync(place))
    .map((place) => realpathSync(place))
    .filter((place) => place !== "/" && !place.startsWith("/dev/null"));
