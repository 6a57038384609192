import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { didYouMean } from "../../did-you-mean.ts";
import { byKey, excerpt, Fault, type Field, parseFrontMatter } from "./front-matter.ts";
import { listOf, oneOf, textOf } from "./values.ts";

export const MAX_RECORD_BYTES = 2 ** 20;
export const SEVERITIES = ["nitpick", "minor", "major", "critical"];
export const CATEGORIES = words(`bug documentation drift inconsistency tech-debt security ux process
  architectural-insight future-work-seed observation lapse`);
const SOURCES = words(`plan-review impl-review manual-test review-followup agent-finding agent-observation
  user-observation drift-detection memory-curation managed-repo`);
const IMPACTS = ["additive", "breaking", "fix", "internal"];
const LISTS = words("blocked_by related_issues related_intents related_specs duplicates refines synthesis_clusters");
const TEXTS = words(`schema_version id slug found_during severity category source remedy suggested_fix found_at
  deferred_after deferral_reason decision_needed resolution impact wontfix_reason origin production_mode details
  lapsed_at finding_ref shipped_in grounds created updated`);
const KEYS = [...TEXTS, ...LISTS, "resolved_by"];

/** What the drain rule looks at. Text is empty where the record has none. */
export interface IssueRecord {
  title: string;
  severity: string;
  category: string;
  remedy: string;
  foundAt: string;
  blockedBy: string[];
  relatedIntents: string[];
  deferredAfter: string;
  decisionNeeded: string;
}

/** Reads the record whose file name gives `id`, or throws a `Fault`. */
export function parseRecord(text: string, id: string): IssueRecord {
  const { fields, body } = parseFrontMatter(text);
  const found = byKey(fields);
  const texts = new Map<string, string>();
  for (const field of fields) {
    if (TEXTS.includes(field.key)) texts.set(field.key, textOf(field).trim());
    else if (LISTS.includes(field.key)) listOf(field);
    else if (field.key === "resolved_by") checkResolvedBy(field);
    else throw new Fault(`${excerpt(field.key)} is not a key. ${didYouMean(field.key, KEYS)}`, field.line);
  }
  const optional = (key: string): string => texts.get(key) ?? "";
  const required = (key: string): string => {
    if (!optional(key)) throw new Fault(`${key} is required`, found.get(key)?.line ?? 1);
    return optional(key);
  };
  const choice = (key: string, choices: string[]): string =>
    oneOf(required(key), choices, { key, line: found.get(key)?.line });

  if (required("schema_version") !== "1")
    throw new Fault("schema_version must be 1", found.get("schema_version")?.line);
  if (required("id").toLowerCase() !== id) {
    throw new Fault(`id is ${excerpt(optional("id"))}, but the file's name says ${id}`, found.get("id")?.line);
  }
  const slug = required("slug");
  required("found_during");
  choice("source", SOURCES);
  if (optional("impact")) choice("impact", IMPACTS);
  const remedy = optional("remedy") || optional("suggested_fix");
  return {
    title: titleOf(body) || slug,
    severity: choice("severity", SEVERITIES),
    category: choice("category", CATEGORIES),
    remedy: remedy.toLowerCase() === "none (filed automatically)" ? "" : remedy,
    foundAt: optional("found_at"),
    blockedBy: listOf(found.get("blocked_by")).map((text) => issueId(text, found.get("blocked_by")?.line)),
    relatedIntents: listOf(found.get("related_intents")),
    deferredAfter: optional("deferred_after"),
    decisionNeeded: optional("decision_needed"),
  };
}

/** Keeps a BOM, so that a record can be written back byte for byte. */
export function recordText(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new Fault("it is not UTF-8 text; save it as UTF-8");
  return bytes.toString();
}

export function issueId(text: string, line?: number): string {
  if (!/^iss-\d{1,20}$/i.test(text)) throw new Fault(`${excerpt(text)} is not an issue's id, such as iss-12`, line);
  return text.toLowerCase();
}

function titleOf(body: string): string {
  const line = /\S.*/.exec(body)?.[0] ?? "";
  return stripVTControlCharacters(line)
    .replace(/\p{Cc}/gu, " ")
    .replace(/^#+\s+/, "")
    .trim();
}

function checkResolvedBy({ children }: Field): void {
  for (const { raw, line } of children) {
    oneOf(raw.split(":", 1)[0] ?? "", ["intent", "spec", "commit"], { key: "a key under resolved_by", line });
  }
}

function words(text: string): string[] {
  return text.split(/\s+/);
}
