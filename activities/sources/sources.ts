import { Refusal } from "../refusal.ts";
import type { Settings } from "../settings/schema.ts";
import { ledgerSource } from "./ledger/ledger.ts";
import type { Source } from "./source.ts";

export function sourceOf(root: string, settings: Settings): Source {
  if (settings.source === "ledger") return ledgerSource(root);
  throw new Refusal("This version cannot read GitHub's issues.", "Use the ledger: abcd drain --source ledger");
}
