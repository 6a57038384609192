import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { Environment } from "../agents/agent.ts";

/** Where each version manager keeps its programs. It is told, since a confined command has another HOME. */
const MANAGERS = {
  NVM_DIR: ".nvm",
  VOLTA_HOME: ".volta",
  FNM_DIR: ".local/share/fnm",
  PYENV_ROOT: ".pyenv",
  RBENV_ROOT: ".rbenv",
  RUSTUP_HOME: ".rustup",
  ASDF_DATA_DIR: ".asdf",
  MISE_DATA_DIR: ".local/share/mise",
  SDKMAN_DIR: ".sdkman",
};

/** What the programs in ~/.local/bin are links into. */
const INSTALLED = [".local/lib", ".local/pipx", ".local/share/pipx", ".local/share/uv/tools", ".local/share/uv/python"];

const NAMES_A_TOOL =
  /^(ASDF_DIR|GOROOT|GEM_HOME|(JAVA|MAVEN|ANDROID)_HOME|DOTNET_ROOT|.*_CA_(CERTS|BUNDLE)|.*_CERT(_FILE|_DIR)?|.*_CAINFO)$/;

/** The person's programs, which stay readable although their home is hidden. */
export function toolchains(env: Environment): { folders: string[]; env: Environment } {
  const atHome = (folder: string): string => path.join(homedir(), folder);
  const managers = Object.entries(MANAGERS)
    .map(([name, folder]) => [name, env[name] ?? atHome(folder)] as const)
    .filter(([, folder]) => existsSync(folder));
  const onPath = (env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const present = onPath.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder));
  const installations = present
    .map((folder) => path.dirname(folder))
    .filter((prefix) => path.basename(prefix) !== ".local")
    .filter((prefix) => ["lib", "libexec"].some((part) => existsSync(path.join(prefix, part))));
  return {
    folders: [
      ...managers.map(([, folder]) => folder),
      ...present,
      ...installations,
      ...INSTALLED.map(atHome),
      ...Object.entries(env).flatMap(([name, value]) => (NAMES_A_TOOL.test(name) ? value : [])),
    ],
    // A link on PATH may itself lie in a hidden folder.
    env: { ...Object.fromEntries(managers), PATH: present.join(path.delimiter), PYTHONUSERBASE: atHome(".local") },
  };
}

export const isWithin = (folder: string, place: string): boolean => `${place}/`.startsWith(path.join(folder, "/"));
