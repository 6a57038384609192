import { homedir } from "node:os";
import path from "node:path";
import * as z from "zod";
import { readJson } from "../../run/files.ts";
import { writeGate } from "../../wall/gate.ts";
import type { Billing, Environment, Wall } from "../agent.ts";

/** Claude Code sets these, so that a command opens no editor and leaves package.json alone. */
const UNATTENDED = ["GIT_EDITOR", "COREPACK_ENABLE_AUTO_PIN"];

export interface Confined {
  env: Environment;
  settings: { env: Environment; [name: string]: unknown };
}

/**
 * Claude Code's own sandbox cannot reach a local service and litters the worktree, so each of its commands goes through
 * the gate that `check` does. Its file tools are allowed in the wall's writable folders alone.
 */
export function confined(wall: Wall, folder: string, billing: Billing, environment: Environment): Confined {
  const { env: keys, ...helpers } = billing === "api-key" ? keySettings() : { env: {} };
  // Claude Code runs git itself, outside the wall, where a lane's attributes would choose the filters.
  const noRepository = { GIT_DIR: "/dev/null" };
  const passed = [...Object.keys(environment), ...UNATTENDED].filter((name) => !wall.withheld.includes(name));
  const gate = writeGate(folder, { ...wall, passed, shell: "bash" });
  const env = {
    CLAUDE_CODE_SHELL_PREFIX: gate,
    CLAUDE_CODE_SHELL: "/bin/bash",
    CLAUDE_CODE_TMPDIR: wall.env.TMPDIR ?? "",
    CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: "1",
  };
  const rule = (tool: string, place: string): string => `${tool}(/${place.replace(/[\\*?[\]()]/g, "\\$&")}/**)`;
  const permissions = {
    allow: ["Bash", ...wall.writable.flatMap((place) => [rule("Read", place), rule("Edit", place)])],
    deny: ["Edit(.git)"],
  };
  return {
    env: { ...keys, ...env, ...noRepository, PATH: wall.env.PATH ?? "" },
    settings: { ...helpers, permissions, env },
  };
}

const helper = z.string().optional();
const KeySettings = z.object({
  env: z.record(z.string(), z.coerce.string()).default({}),
  ...{ apiKeyHelper: helper, awsAuthRefresh: helper, awsCredentialExport: helper, model: helper },
});

/** Of the person's settings, only what supplies a key: their permission rules would open the wall. */
function keySettings(): z.infer<typeof KeySettings> {
  const folder = process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), ".claude");
  return readJson(path.join(folder, "settings.json"), KeySettings) ?? { env: {} };
}
