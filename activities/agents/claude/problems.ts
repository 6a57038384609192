import * as z from "zod";
import type { Billing, Environment } from "../agent.ts";
import { ask } from "../ask.ts";
import { parseJson } from "../json-line.ts";
import { SWITCHES } from "./command.ts";
import { INSTALL, LOG_IN } from "./failure.ts";

const AuthStatus = z.object({ loggedIn: z.boolean(), apiKeySource: z.string().nullish() });

export async function problems(billing: Billing, environment: Environment): Promise<string[]> {
  const asked = await ask("claude", ["auth", "status"], { ...environment, ...SWITCHES });
  if (!asked.installed) return [`Claude Code is not installed: there is no "claude" on PATH.\n  ${INSTALL}`];

  const status = AuthStatus.safeParse(parseJson(asked.stdout)).data;
  if (!status) {
    return [`"claude auth status" gave no status. It said: ${asked.said}\n  ${INSTALL}`];
  }
  if (!status.loggedIn) {
    return [
      billing === "api-key"
        ? 'Billing is "api-key", but Claude Code has no key.\n  Set ANTHROPIC_API_KEY in this shell.'
        : `Claude Code is not logged in.\n  ${LOG_IN}\n  Or pay by API key: abcd drain --billing api-key`,
    ];
  }
  // A key from the person's settings is no problem, since launches do not load them. One from a Console login is.
  if (billing === "subscription" && status.apiKeySource === "/login managed key") {
    return [
      `Claude Code holds the key of a Console account, which is billed by use.\n  Drop it: claude auth logout\n  ${LOG_IN}\n  Or accept: abcd drain --billing api-key`,
    ];
  }
  return [];
}
