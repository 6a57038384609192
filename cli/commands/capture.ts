import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findCheckout } from "../../activities/git/checkout.ts";
import { realFolder } from "../../activities/real-folder.ts";
import { Refusal } from "../../activities/refusal.ts";
import { LEDGER, STATUSES, workingTreeIds } from "../../activities/sources/ledger/folders.ts";
import { Fault } from "../../activities/sources/ledger/front-matter.ts";
import {
  CATEGORIES,
  type IssueRecord,
  issueId,
  MAX_RECORD_BYTES,
  parseRecord,
  SEVERITIES,
} from "../../activities/sources/ledger/record.ts";
import { workingTreeRule } from "../../activities/sources/ledger/rule.ts";
import { triage, type Verdict } from "../../activities/sources/ledger/triage.ts";
import { oneOf } from "../../activities/sources/ledger/values.ts";
import { type NewIssue, newDigits, newRecord } from "../../activities/sources/ledger/write.ts";
import { offerCommit } from "../offer-commit.ts";

interface Options {
  remedy?: string;
  severity?: string;
  category?: string;
  foundAt?: string;
  blockedBy?: string[];
  json?: boolean;
}

/** Files an issue in the working tree, and says whether a drain would take it. */
export async function capture(text: string, options: Options): Promise<void> {
  const { root } = findCheckout();
  const known = new Set(STATUSES.flatMap((status) => workingTreeIds(root, status)));
  const issue = checked(text, options, known);
  let id = `iss-${newDigits()}`;
  while (known.has(id)) id = `iss-${newDigits()}`;
  const file = newRecord(id, issue);
  if (Buffer.byteLength(file.text) > MAX_RECORD_BYTES)
    throw new Refusal("The issue is over the limit of 1 MiB for a record.", "Shorten it.");
  writeFileSync(join(realFolder(root, `${LEDGER}/open`), file.name), file.text, { flag: "wx" });

  const path = `${LEDGER}/open/${file.name}`;
  const { outcome, rule, reason } = verdictOn(parseRecord(file.text, id), root);
  if (options.json) return console.log(JSON.stringify({ id, path, outcome, rule, reason }));
  console.log(`Filed ${id} as ${path}`);
  console.log(`A drain would ${outcome === "eligible" ? "" : "not "}take it: ${reason}`);
  await offerCommit(root, [path], `File ${id}`);
}

function checked(text: string, options: Options, known: Set<string>): NewIssue {
  if (!text.trim())
    throw new Refusal(
      "The issue has no text.",
      'Say what is wrong: abcd capture "what is wrong" --remedy "how to fix it"',
    );
  try {
    const typed = (options.blockedBy ?? []).flatMap((ids) => ids.split(/[\s,]+/)).filter(Boolean);
    const blockedBy = [...new Set(typed.map((id) => issueId(id)))];
    const unknown = blockedBy.find((id) => !known.has(id));
    if (unknown)
      throw new Refusal(`--blocked-by names ${unknown}, which is not in ${LEDGER}.`, "Check the id, or pull first.");
    return {
      text,
      severity: oneOf(options.severity ?? "minor", SEVERITIES, { key: "--severity" }),
      category: oneOf(options.category ?? "bug", CATEGORIES, { key: "--category" }),
      remedy: options.remedy?.trim(),
      foundAt: options.foundAt?.trim(),
      blockedBy,
    };
  } catch (error) {
    throw error instanceof Fault ? new Refusal(error.message) : error;
  }
}

/** A missing or bad rule is no reason to lose what the person typed. */
function verdictOn(record: IssueRecord, root: string): Omit<Verdict, "blockedBy"> {
  try {
    const rule = workingTreeRule(root);
    if (!rule) throw new Refusal("there is no drain rule yet.", "Write one: abcd init");
    return triage(record, { rule, open: new Set(workingTreeIds(root, "open")), releases: [] });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { outcome: "ineligible", rule: "no-rule", reason: error.message };
  }
}
