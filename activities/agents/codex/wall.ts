import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { makePrivateFolder } from "../../run/home.ts";
import { FURNISH_HOME } from "../../wall/gate.ts";
import { localServices } from "../../wall/network.ts";
import type { AgentRequest, Environment, Wall } from "../agent.ts";
import { ask } from "../ask.ts";
import { type Config, codexHome, flagsFor } from "./config.ts";
import { filesystemRules } from "./filesystem.ts";

const PROFILE = "abcd";

/** Codex empties these, so a test's request to a server of its own would go to the proxy and be refused. */
const OWN_LOOPBACK = "export NO_PROXY=localhost,127.0.0.1,::1 no_proxy=localhost,127.0.0.1,::1";

/** Codex reads files only through commands, so even with no wall it is its sandbox that keeps a reviewer from editing. */
export async function permissions({ role, wall, folder }: AgentRequest, environment: Environment): Promise<Config> {
  const exclude = ["CODEX_API_KEY", ...(wall?.withheld ?? [])];
  // Codex adds what the person keeps in its own .env, which may be any token.
  const given = [...Object.keys(environment), "ABCD_*"];
  if (!wall) {
    const default_permissions = role === "implementer" ? ":danger-full-access" : ":read-only";
    return { default_permissions, shell_environment_policy: { exclude, include_only: given } };
  }
  // Bash and zsh each run this file before a command.
  const ZDOTDIR = makePrivateFolder(path.join(folder, "shell"));
  const BASH_ENV = path.join(ZDOTDIR, ".zshenv");
  fs.writeFileSync(BASH_ENV, `${OWN_LOOPBACK}\n${FURNISH_HOME} || true\n`);
  const readable = [...wall.readable, ZDOTDIR, ...(await installation(environment))];
  const set = { ...wall.env, BASH_ENV, ZDOTDIR };
  return {
    ...profile({ ...wall, hidden: [...wall.hidden, codexHome(environment)], readable }),
    shell_environment_policy: { exclude, set, include_only: [...given, ...Object.keys(set)] },
  };
}

/** Runs a command under a profile like a launch's, and sees that it can write only inside and cannot read a decoy. */
export async function wallProblems(environment: Environment): Promise<string[]> {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "abcd-codex-")));
  try {
    const [inside, home] = [path.join(root, "inside"), path.join(root, "home")];
    for (const folder of [inside, home]) fs.mkdirSync(folder);
    fs.writeFileSync(path.join(home, "decoy"), "");
    const env = { ...environment, CODEX_HOME: home };
    const hidden = [tmpdir(), "/tmp"].map((folder) => fs.realpathSync(folder));
    const flags = flagsFor(profile({ writable: [inside], hidden, readable: await installation(env), network: [] }));
    const script = "touch here && ! cat ../home/decoy 2>/dev/null && { touch ../outside 2>/dev/null; true; }";
    const trial = ["sandbox", ...flags, "-P", PROFILE, "-C", inside, "--", "sh", "-c", script];
    const { installed, ok, said } = await ask("codex", trial, env);
    if (!installed || (ok && !fs.existsSync(path.join(root, "outside")))) return [];
    const mend = "Update Codex, and on Linux install bubblewrap and allow user namespaces.";
    return [
      `Codex cannot confine its commands here. It said: ${said}\n  ${mend}\n  Or accept: abcd drain --no-sandbox`,
    ];
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

/** On Linux Codex runs itself again inside its sandbox. Only it knows where it is, behind whatever wrapper is on PATH. */
async function installation(environment: Environment): Promise<string[]> {
  const where = ["sandbox", "-P", ":danger-full-access", "--", "sh", "-c", "readlink /proc/$PPID/exe"];
  const { ok, stdout: binary } = await ask("codex", where, environment);
  if (!ok) return [];
  const whole = path.resolve(binary, "../..");
  return [fs.existsSync(path.join(whole, "codex-package.json")) ? whole : binary];
}

function profile(wall: Omit<Wall, "env" | "withheld">): Config {
  // Codex's proxy ignores a port, so allowing one local service would allow them all, the Temporal server included.
  const outside = wall.network.filter((entry) => localServices([entry]).length === 0);
  const domains = Object.fromEntries(outside.map((host) => [host, "allow"]));
  return {
    default_permissions: PROFILE,
    // Without the proxy, an enabled network is the whole network. With none enabled, a test could not listen on a port.
    "features.network_proxy": true,
    [`permissions.${PROFILE}`]: {
      filesystem: filesystemRules(wall),
      network: { enabled: true, allow_local_binding: false, domains },
    },
  };
}
