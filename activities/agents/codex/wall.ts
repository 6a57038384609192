import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { AgentRequest, Environment, Wall } from "../agent.ts";
import { ask } from "../ask.ts";
import { type Config, codexHome, flagsFor } from "./config.ts";

const PROFILE = "abcd";

/** Codex reads files only through commands, so even with no wall it is its sandbox that keeps a reviewer from editing. */
export function permissions({ role, wall }: AgentRequest, environment: Environment): Config {
  const shell = { exclude: ["CODEX_API_KEY", ...(wall?.withheld ?? [])], set: wall?.env };
  const unwalled = { default_permissions: role === "implementer" ? ":danger-full-access" : ":read-only" };
  return {
    ...(wall ? profile({ ...wall, hidden: [...wall.hidden, codexHome(environment)] }) : unwalled),
    shell_environment_policy: shell,
  };
}

/** Runs a command under a profile like a launch's, and sees that it can write only inside and cannot read a decoy. */
export async function wallProblems(environment: Environment): Promise<string[]> {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "abcd-codex-")));
  try {
    const [inside, home] = [path.join(root, "inside"), path.join(root, "home")];
    for (const folder of [inside, home]) fs.mkdirSync(folder);
    fs.writeFileSync(path.join(home, "decoy"), "");
    const flags = flagsFor(profile({ writable: [inside], hidden: [home], readable: [], network: [] }));
    const script = "touch here && ! touch ../outside 2>/dev/null && ! cat ../home/decoy 2>/dev/null";
    const trial = ["sandbox", ...flags, "-P", PROFILE, "-C", inside, "--", "sh", "-c", script];
    const { installed, ok, said } = await ask("codex", trial, { ...environment, CODEX_HOME: home });
    if (ok || !installed) return [];
    const mend = "Update Codex, and on Linux install bubblewrap and allow user namespaces.";
    return [
      `Codex cannot confine its commands here. It said: ${said}\n  ${mend}\n  Or accept: abcd drain --no-sandbox`,
    ];
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

function profile({ writable, hidden, readable, network }: Omit<Wall, "env" | "withheld">): Config {
  const filesystem = { ...each([":root", ...readable], "read"), ...each(hidden, "deny"), ...each(writable, "write") };
  return {
    default_permissions: PROFILE,
    // Without the proxy, an enabled network is the whole network. With none enabled, a test could not listen on a port.
    "features.network_proxy": true,
    [`permissions.${PROFILE}`]: {
      filesystem,
      network: { enabled: true, allow_local_binding: false, domains: each(network.filter(isOutside), "allow") },
    },
  };
}

/** Codex's proxy ignores a port, so allowing one local service would allow them all, the Temporal server included. */
function isOutside(host: string): boolean {
  return !/^((.*\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|\[.*\]|::1)(:\d+)?$/i.test(host);
}

function each(keys: string[], value: string): Config {
  return Object.fromEntries(keys.map((key) => [key, value]));
}
