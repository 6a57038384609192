import { Forge } from "../forge/forge.ts";
import type { Settings } from "../settings/schema.ts";
import { GitHubIssues } from "./github/github.ts";
import { ledgerSource } from "./ledger/ledger.ts";
import type { Source } from "./source.ts";

export function sourceOf(root: string, { source, label }: Settings, forge: Forge = new Forge(root)): Source {
  return source === "ledger" ? ledgerSource(root) : new GitHubIssues(forge, label);
}
