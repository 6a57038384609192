import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { Environment } from "../agents/agent.ts";
import { redact } from "../evidence/redact.ts";
import { writeWhole } from "../run/files.ts";
import { makePrivateFolder } from "../run/home.ts";

/** Where package managers are told of a registry, from the home folder. */
const REGISTRY_SETTINGS = [
  ...[".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".pip/pip.conf", ".config/pip/pip.conf"],
  ...[".config/uv/uv.toml", ".cargo/config.toml", ".config/go/env", ".tool-versions"],
];

/** A line that only names a variable, as `_authToken=${NPM_TOKEN}` does, holds no login. */
const LOGIN_LINE = /(auth\w*|token|passw\w*|secret|key|keyfile|username)["']?\s*[=: ](?!\s*["']?\$\{\w+\}["']?\s*$)/i;
const COMMENT_OR_OWN_FOLDER =
  /^\s*([#;]|(prefix|cache|cache-?(dir|folder)|store-dir|globalFolder|target-dir)\s*[=: ])/i;
const URL_LOGIN = /(?<=:\/\/)[^\s/]+@/g;

/** Test suites make commits in repositories of their own. */
const GIT_SETTINGS = "[user]\nname = abcd\nemail = abcd@example.invalid\n";

/** Makes a cache folder the home of every tool, so whatever they keep is kept there. */
export function homeVariables(home: string): Environment {
  const folders = {
    ...{ HOME: "", XDG_CACHE_HOME: ".cache", XDG_CONFIG_HOME: ".config", XDG_DATA_HOME: ".local/share" },
    ...{ XDG_STATE_HOME: ".local/state", CARGO_HOME: ".cargo", GOPATH: "go", GRADLE_USER_HOME: ".gradle" },
    ...{ COREPACK_HOME: ".cache/corepack", DENO_DIR: ".cache/deno", PNPM_HOME: ".local/share/pnpm" },
    BUN_INSTALL: ".bun",
  };
  return {
    ...Object.fromEntries(Object.entries(folders).map(([name, folder]) => [name, path.join(home, folder)])),
    ...{ npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" },
  };
}

/** The registry variables that have a login in their address, without it. */
export function withoutLogins(env: Environment): Environment {
  const registries = Object.entries(env).filter(([name]) => /(_REGISTRY|_INDEX(_URL)?|^GOPROXY)$/i.test(name));
  return Object.fromEntries(registries.map(([name, value]) => [name, value.replace(URL_LOGIN, "")]));
}

/** Fills `folder` with what a confined home starts from: the person's registry settings, less their logins. */
export function writeToolSettings(folder: string): void {
  const files = [...REGISTRY_SETTINGS.map((file) => [file, withoutSecrets(file)]), [".gitconfig", GIT_SETTINGS]];
  for (const [name = "", text = ""] of files) {
    const file = path.join(folder, name);
    if (text === (existsSync(file) ? readFileSync(file, "utf8") : "")) continue;
    makePrivateFolder(path.dirname(file));
    writeWhole(file, text);
  }
}

function withoutSecrets(name: string): string {
  const { NPM_CONFIG_USERCONFIG, npm_config_userconfig } = process.env;
  const file = (name === ".npmrc" && (npm_config_userconfig ?? NPM_CONFIG_USERCONFIG)) || path.join(homedir(), name);
  if (!existsSync(file)) return "";
  const lines = readFileSync(file, "utf8").replace(URL_LOGIN, "").split("\n");
  return redact(lines.filter((line) => !LOGIN_LINE.test(line) && !COMMENT_OR_OWN_FOLDER.test(line)).join("\n"));
}
