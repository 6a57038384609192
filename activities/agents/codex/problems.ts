import type { Billing, Environment } from "../agent.ts";
import { ask } from "../ask.ts";
import { flagsFor } from "./config.ts";
import { INSTALL, LOG_IN } from "./failure.ts";

const ACCEPT = "Or pay by API key: abcd drain --billing api-key";

export async function problems(billing: Billing, environment: Environment): Promise<string[]> {
  const status = ["login", "status", ...flagsFor({ model_provider: "openai" })];
  const { installed, ok, said } = await ask("codex", status, environment);
  if (!installed) return [`Codex is not installed: there is no "codex" on PATH.\n  ${INSTALL}`];
  if (!ok && !/^Not logged in/i.test(said)) {
    return [`"codex login status" gave no status. It said: ${said}\n  Mend what it names.\n  ${INSTALL}`];
  }
  if (billing === "api-key") {
    return ok || environment.CODEX_API_KEY
      ? []
      : ['Billing is "api-key", but Codex has no key.\n  Set CODEX_API_KEY in this shell.'];
  }
  if (!ok) return [`Codex is not logged in.\n  ${LOG_IN}\n  ${ACCEPT}`];
  if (/^Logged in using ChatGPT/i.test(said)) return [];
  return [`Codex's login is not a ChatGPT subscription, so it may be billed by use.\n  ${LOG_IN}\n  ${ACCEPT}`];
}
