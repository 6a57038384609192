import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  ledgerSource,
  loosenings,
  readRule,
  unpublishedRecords,
} from "../../../../activities/sources/ledger/ledger.ts";
import {
  ledgerRepository,
  OPEN,
  openRecord,
  RESOLVED,
  RULE_FILE,
  recordText,
  ruleText,
} from "../../../support/ledger-repository.ts";

const resolution = { summary: "Done", impact: "fix", grounds: "It holds" };

function ledger(...files) {
  const repository = ledgerRepository();
  const tip = repository.commit(Object.assign({ [RULE_FILE]: ruleText() }, ...files));
  return { ...repository, tip, source: ledgerSource(repository.root) };
}

test("each issue gets the first row of the rule that matches", async () => {
  const rows = [
    ["eligible fields", { blocked_by: "[iss-999]", deferred_after: "v0.9.0" }],
    ["unreadable unreadable", { colour: "red" }],
    ["skipped blocked", { blocked_by: "[iss-1]", related_intents: "[itd-1]" }],
    ["handback promoted", { related_intents: "[itd-1]", category: "security" }],
    ["handback security", { category: "security", severity: "major" }],
    ["handback category", { category: "process", severity: "major" }],
    ["handback severity", { severity: "major", decision_needed: "Which?" }],
    ["handback decision-needed", { decision_needed: "Which?", remedy: "Waits on a ruling" }],
    ["handback waits-on-ruling", { remedy: "Waits on a ruling", deferred_after: "v1.0.0" }],
    ["handback deferred", { deferred_after: "v0.10.0", remedy: undefined }],
    ["handback deferred", { deferred_after: "spring" }],
    ["ineligible remedy", { remedy: "none (filed automatically)" }],
  ];
  const { source, git, tip } = ledger(...rows.map(([, fields], index) => openRecord(index, fields)));
  for (const tag of ["v0.9.0", "v0.10.0", "v2.0.0-rc1"]) git("tag", tag);
  expect((await source.survey(tip)).map(({ outcome, rule }) => `${outcome} ${rule}`)).toEqual(rows.map(([row]) => row));
});

test("orders by category, severity, a named file, then age", async () => {
  const order = [
    [50, { category: "tech-debt" }],
    [40, { severity: "nitpick" }],
    [30, { found_at: "src/a.ts:12" }],
    [9, { found_at: "src" }],
    [10, { found_at: "somewhere in the UI" }],
    ["99999999999999999998", { found_at: "../outside" }],
    ["99999999999999999999", { found_at: "src/new.ts" }],
    [1, { category: "security", severity: "nitpick" }],
  ];
  const files = { "src/a.ts": "", [RULE_FILE]: ruleText({ drain_security: "take" }), [`${OPEN}/README.md`]: "" };
  const { source, tip } = ledger(files, ...order.map(([number, fields]) => openRecord(number, fields)));
  const found = await source.survey(tip);
  expect(found.map(({ id }) => id)).toEqual(order.map(([number]) => `iss-${number}`));
  expect(found.slice(2, 7).flatMap(({ footprint }) => footprint)).toEqual([
    "src/a.ts",
    "src",
    `${OPEN}/iss-10-x.md`,
    `${OPEN}/iss-99999999999999999998-x.md`,
    "src/new.ts",
  ]);
});

test("a record that is doubled, too large or not UTF-8 is unreadable alone", async () => {
  const { source, tip } = ledger(openRecord(1), openRecord(2), {
    [`${RESOLVED}/iss-2-y.md`]: "",
    [`${OPEN}/iss-3-x.md`]: recordText(3, {}, "x".repeat(2 ** 20)),
    [`${OPEN}/iss-4-x.md`]: Buffer.from(recordText(4, {}, "café"), "latin1"),
  });
  const causes = ["with a remedy", "resolved/iss-2-y.md", "limit of 1 MiB", "not UTF-8"];
  expect((await source.survey(tip)).map(({ reason }) => reason)).toEqual(
    causes.map((cause) => expect.stringContaining(cause)),
  );
  await expect(source.resolve("iss-2", tip, "unused", resolution)).rejects.toThrow("more than one place");
});

test("a landing frees what it blocked, and an edit changes the revision", async () => {
  const { root, source, tip, commit } = ledger(openRecord(1), openRecord(2, { blocked_by: "[iss-1]" }), openRecord(3));
  const before = await source.survey(tip);
  await source.resolve("iss-1", tip, root, resolution);
  const next = commit(openRecord(3, { severity: "major" }));
  const after = await source.survey(next);
  expect(after.map(({ id, rule }) => `${id} ${rule}`)).toEqual(["iss-2 fields", "iss-3 severity"]);
  expect(after[1].revision).not.toBe(before[1].revision);
  expect(await source.read("iss-1", next)).toBeUndefined();
  expect(await source.read("iss-1", tip)).toMatchObject({
    title: "The title",
    text: recordText(1),
    revision: before[0].revision,
  });
  await expect(source.read("iss-1", "1".repeat(40))).rejects.toThrow("has no commit");
});

test("resolving twice, over an agent's edits, leaves one record made from the commit", async () => {
  const { root, source, tip, write } = ledger(openRecord(1), openRecord(11));
  write({ [`${OPEN}/iss-1-renamed.md`]: "<<<<<<<", [`${RESOLVED}/iss-1-own.md`]: "edited" });
  for (const _ of [1, 2]) await source.resolve("iss-1", tip, root, resolution);
  expect([OPEN, RESOLVED].map((folder) => readdirSync(join(root, folder)))).toEqual([["iss-11-x.md"], ["iss-1-x.md"]]);
  expect(readFileSync(join(root, RESOLVED, "iss-1-x.md"), "utf8")).toContain(
    '"Fix it"\nresolution: "Done"\nimpact: fix\n---',
  );
  const paths = [`${OPEN}/iss-1-y.md`, `${RESOLVED}/iss-1-x.md`, `${OPEN}/iss-11-x.md`, `${OPEN}/a/iss-1-x.md`];
  expect(paths.map((path) => source.owns("iss-1", path))).toEqual([true, true, false, false]);
});

test.each([".abcd/work", OPEN, RESOLVED, `${RESOLVED}/iss-1-x.md`])(
  "resolving does not follow a link at %s",
  async (link) => {
    const { root, source, tip, write } = ledger(openRecord(1), { [`${RESOLVED}/keep`]: "" });
    write({ "outside/iss-1-x.md": "theirs" });
    rmSync(join(root, link), { recursive: true, force: true });
    symlinkSync(join(root, link.endsWith(".md") ? "outside/iss-1-x.md" : "outside"), join(root, link));
    await source.resolve("iss-1", tip, root, resolution);
    expect(readdirSync(join(root, "outside"))).toEqual(["iss-1-x.md"]);
    expect(readFileSync(join(root, "outside/iss-1-x.md"), "utf8")).toBe("theirs");
    expect(readFileSync(join(root, RESOLVED, "iss-1-x.md"), "utf8")).toContain("impact: fix");
  },
);

test.each([
  [{ [RULE_FILE]: ruleText({ status: "proposed" }) }, "abcd init"],
  [{ [RULE_FILE.replace("0001", "2")]: ruleText({ id: "adr-2" }) }, "More than one"],
  [{ [RULE_FILE]: ruleText({ drain_categories: "[bug, security]" }) }, 'line 4: drain_categories cannot be "security"'],
  [{ [RULE_FILE]: ruleText({ drain_remedy: undefined }) }, "drain_remedy is required"],
  [{ [RULE_FILE]: ruleText({ drain_severity: "[major]" }) }, "drain_severity"],
  [{ [RULE_FILE]: ruleText({ id: "adr-2" }) }, "id must be adr-0001"],
])("refuses bad rule %#", async (files, cause) => {
  const { source, tip } = ledger(files);
  await expect(source.survey(tip)).rejects.toThrow(cause);
});

test("names a rule's loosenings, whatever other decisions hold", async () => {
  const { root, tip } = ledger({
    [RULE_FILE]: ruleText({ drain_severities: "\n  - Minor\n  - major", drain_security: "take" }),
    [RULE_FILE.replace("0001", "3")]: "No front matter. ".repeat(50_000),
    [RULE_FILE.replace("0001", "2")]: "---\nstatus: accepted\n{ odd }\n---\ndrain_security: take\n",
  });
  expect(loosenings(await readRule(root, tip))).toEqual(["takes major issues", "takes security issues"]);
});

test("says when the rule is only in the working tree", async () => {
  const { root, commit, write } = ledgerRepository();
  const tip = commit();
  write({ [RULE_FILE]: ruleText() });
  await expect(readRule(root, tip)).rejects.toThrow("only in your working tree");
});

test("names records that the target lacks, with the command that publishes them", async () => {
  const { root, tip, commit, write } = ledger(openRecord(1), { [`${RESOLVED}/iss-2-x.md`]: "" });
  write(openRecord(2));
  expect(await unpublishedRecords(root, tip, true)).toBeUndefined();
  write(openRecord(3));
  expect(await unpublishedRecords(root, tip, false)).toMatch(/^iss-3 is not .*git commit [^&]*$/s);
  commit();
  expect(await unpublishedRecords(root, tip, true)).toMatch(/Publish it: git push$/);
});
