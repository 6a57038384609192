import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listTree, readObject, revParse, TooLarge } from "../../git/objects.ts";
import { Refusal } from "../../refusal.ts";
import { byKey, Fault, type Field, parseFrontMatter } from "./front-matter.ts";
import { MAX_RECORD_BYTES, SEVERITIES } from "./record.ts";
import { listOf, oneOf, textOf } from "./values.ts";

export interface Rule {
  /** The decision record that holds it. */
  path: string;
  categories: string[];
  severities: string[];
  takesSecurity: boolean;
}

export const DECISIONS = ".abcd/development/decisions/adrs";
/** The most that a rule may take, in the order in which they are taken. */
export const DRAIN_CATEGORIES = ["tech-debt", "documentation", "inconsistency", "drift", "bug", "ux"];
export const DRAIN_SEVERITIES = ["nitpick", "minor"];
const KEYS = ["drain_categories", "drain_severities", "drain_security", "drain_remedy"];
const DECISION_NAME = /^(\d+)-.+\.md$/;

/** Every survey asks, and the decisions seldom change. */
let latest: { tree: string | undefined; rule: Rule } | undefined;

/** The drain rule as `commit` has it. Refuses none, two or a bad one. */
export async function readRule(root: string, commit: string): Promise<Rule> {
  const tree = await revParse(root, `${commit}:${DECISIONS}`);
  if (latest && latest.tree === tree) return latest.rule;
  const entries = tree ? await listTree(root, tree) : [];
  const decisions = entries.filter(({ name, kind }) => kind === "file" && DECISION_NAME.test(name));
  const rule = theRule(
    await Promise.all(decisions.map(async ({ name, id }) => ruleIn(name, await decisionText(root, id)))),
  );
  if (rule) {
    latest = { tree, rule };
    return rule;
  }
  if (workingTreeRule(root)) {
    throw new Refusal(
      "The drain rule is only in your working tree, and it is read from the target's tip.",
      'Commit it, and push it if there is an origin: git add .abcd && git commit -m "Add the drain rule"',
    );
  }
  throw new Refusal(
    `No accepted record in ${DECISIONS} holds a drain rule, which says what a drain may take.`,
    "Write one: abcd init",
  );
}

/** The rule that would hold once the working tree is published. */
export function workingTreeRule(root: string): Rule | undefined {
  const folder = join(root, DECISIONS);
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const decisions = entries.filter((entry) => entry.isFile() && DECISION_NAME.test(entry.name));
  return theRule(decisions.map(({ name }) => ruleIn(name, readFileSync(join(folder, name), "utf8"))));
}

/** What the rule takes beyond the one that `abcd init` writes. */
export function loosenings({ severities, takesSecurity }: Rule): string[] {
  const beyond = SEVERITIES.filter((severity) => severities.includes(severity) && !DRAIN_SEVERITIES.includes(severity));
  return [...beyond, ...(takesSecurity ? ["security"] : [])].map((kind) => `takes ${kind} issues`);
}

async function decisionText(root: string, blob: string): Promise<string> {
  try {
    return (await readObject(root, blob, MAX_RECORD_BYTES))?.body.toString() ?? "";
  } catch (error) {
    if (error instanceof TooLarge) return "";
    throw error;
  }
}

function theRule(candidates: (Rule | undefined)[]): Rule | undefined {
  const rules = candidates.filter((rule) => rule !== undefined);
  if (rules.length <= 1) return rules[0];
  const paths = rules.map(({ path }) => path);
  throw new Refusal(
    "More than one accepted record holds a drain rule:",
    ...paths,
    'Give all but one "status: superseded".',
  );
}

/** Other decisions may hold any YAML, so only one that looks like an accepted rule is held to the format. */
function ruleIn(name: string, text: string): Rule | undefined {
  const head = /^\s*---.*?(?:\n---|$)/s.exec(text)?.[0] ?? "";
  if (!/^[ \t]*drain_\w+[ \t]*:/im.test(head)) return undefined;
  const path = `${DECISIONS}/${name}`;
  try {
    const { fields } = parseFrontMatter(text);
    const accepted = fields.some((field) => field.key === "status" && textOf(field).toLowerCase() === "accepted");
    return accepted ? { path, ...parseRule(byKey(fields), name) } : undefined;
  } catch (error) {
    throw error instanceof Fault ? new Refusal("The drain rule cannot be read.", error.in(path)) : error;
  }
}

function parseRule(fields: Map<string, Field>, name: string): Omit<Rule, "path"> {
  for (const { key, line } of fields.values())
    if (key.startsWith("drain_")) oneOf(key, KEYS, { key: "a key of the rule", line });
  const required = (key: string): Field => {
    const field = fields.get(key);
    if (!field) throw new Fault(`${key} is required`, 1);
    return field;
  };
  const one = (key: string, choices: string[]): string => oneOf(textOf(required(key)), choices, required(key));
  const some = (key: string, choices: string[]): string[] =>
    listOf(required(key)).map((item) => oneOf(item, choices, required(key)));
  const digits = DECISION_NAME.exec(name)?.[1] ?? "";
  if (!new RegExp(`^adr-0*${BigInt(digits)}$`, "i").test(textOf(required("id")))) {
    throw new Fault(`id must be adr-${digits}, as in the file's name`, required("id").line);
  }
  one("drain_remedy", ["required"]);
  return {
    categories: some("drain_categories", DRAIN_CATEGORIES),
    severities: some("drain_severities", SEVERITIES),
    takesSecurity: one("drain_security", ["handback", "take"]) === "take",
  };
}
