import fc from "fast-check";
import { expect, test } from "vitest";
import { Fault, parseFrontMatter } from "../../../../activities/sources/ledger/front-matter.ts";
import { parseRecord } from "../../../../activities/sources/ledger/record.ts";
import { oneLine, textOf } from "../../../../activities/sources/ledger/values.ts";
import { newRecord, resolvedRecord } from "../../../../activities/sources/ledger/write.ts";
import { recordText } from "../../../support/ledger-repository.ts";

const clean = recordText(1, { blocked_by: "[iss-2, iss-3]" });
const resolution = { summary: "Done", impact: "fix", grounds: "It holds" };
const awkward = fc.string({
  unit: fc.constantFrom(..."\"'\\#:[], \n\r\t\0\u2028né😀", "\n---\n", "## Grounds\n", "```"),
});
const seeded = { seed: 7, numRuns: 500 };

test.each([
  ["a BOM and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
  ["a title pasted with its colours", clean.replace("The title", "\x1b[32mThe title\x1b[0m")],
  ["blank lines above", `\n \n${clean}`],
  ["other letter case", clean.replace('severity: "minor"', "Severity: MINOR").replace("iss-2", "ISS-2")],
  ["single quotes", clean.replaceAll('"', "'")],
  ["no quotes, and comments", clean.replaceAll('"', "").replace("Fix it", "Fix it # soon\n\n# really")],
  ["a block list", clean.replace("[iss-2, iss-3]", '\n  - iss-2\n  - "iss-3" # last')],
  ["an unindented block list", clean.replace("[iss-2, iss-3]", "\n- iss-2\n- iss-3")],
  ["a list with quotes and a comment", clean.replace("[iss-2, iss-3]", "[ 'iss-2' , \"iss-3\", ] # both")],
  ["the older key for the remedy", clean.replace("remedy", "suggested_fix")],
])("reads %s as it does a clean record", (_, text) => {
  expect(parseRecord(text, "iss-1")).toEqual(parseRecord(clean, "iss-1"));
});

test.each([
  [String.raw`"a\nb \"c\" \\ # d" # e`, String.raw`anb "c" \ # d`],
  ["don't: use a#b", "don't: use a#b"],
  ["[x] tick", "[x] tick"],
  ["'it''s'", "it's"],
  ["~", ""],
  ['"none (filed automatically)"', ""],
])("reads the remedy %s", (remedy, expected) => {
  expect(parseRecord(recordText(1, { remedy }), "iss-1").remedy).toBe(expected);
});

test.each([
  [recordText(1, { remdy: "x" }), 'line 10: "remdy" is not a key. Did you mean "remedy"?'],
  [recordText(1, { Remedy: "x" }), 'line 10: "remedy" is repeated from line 9'],
  [recordText(1, { severity: "urgent" }), 'line 5: severity cannot be "urgent"'],
  [recordText(1, { source: undefined }), "source is required"],
  [recordText(1, { schema_version: 2 }), "line 2: schema_version must be 1"],
  [recordText(2), 'line 3: id is "iss-2"'],
  [recordText(1, { remedy: "|\n  long" }), "line 10: the value of remedy must be on one line"],
  [recordText(1, { remedy: '"open' }), "is not closed"],
  [recordText(1, { remedy: '"say "hi""' }), "follows the closing quote"],
  [recordText(1, { blocked_by: "[12]" }), "not an issue's id"],
  [recordText(1, { blocked_by: "[iss-2" }), "must be a list"],
  ["---\nid: iss-1\n", "no closing ---"],
  ["A title\n", "must open with"],
])("names the line and the cause of fault %#", (text, cause) => {
  expect.assertions(1);
  try {
    parseRecord(text, "iss-1");
  } catch (fault) {
    expect(fault.in("file")).toContain(cause);
  }
});

test("any damage gives a record or a fault, never a crash", () => {
  const damage = fc.property(fc.nat(clean.length), fc.nat(20), awkward, (at, length, text) => {
    try {
      return Boolean(parseRecord(clean.slice(0, at) + text + clean.slice(at + length), "iss-1").title);
    } catch (error) {
      return error instanceof Fault;
    }
  });
  fc.assert(damage, seeded);
});

test("a captured issue reads back as it was typed", () => {
  const roundTrip = fc.property(awkward, awkward, (words, remedy) => {
    const { name, text } = newRecord("iss-1", {
      text: `T${words}`,
      remedy,
      severity: "minor",
      category: "ux",
      blockedBy: [],
    });
    expect(name).toMatch(/^iss-1(-[a-z0-9]+)+\.md$/);
    expect(parseRecord(text, "iss-1").remedy).toBe(oneLine(remedy));
  });
  fc.assert(roundTrip, seeded);
});

test("resolving only adds lines, with the record's own line endings", () => {
  const splice = fc.property(awkward, awkward, fc.constantFrom("\n", "\r\n"), (body, said, eol) => {
    const before = `\uFEFF${recordText(1, {}, `Title\n${body}\n`)}`.replace(/\r*\n/g, eol);
    const after = resolvedRecord(before, { summary: `S${said}`, impact: "fix", grounds: `G${said}` });
    expect(parseRecord(after, "iss-1")).toEqual(parseRecord(before, "iss-1"));
    expect(textOf(parseFrontMatter(after).fields.find(({ key }) => key === "resolution"))).toBe(oneLine(`S${said}`));
    const unmatched = before.split(eol);
    for (const line of after.split(eol)) if (line === unmatched[0]) unmatched.shift();
    expect(unmatched).toEqual([]);
    expect(after.replaceAll(eol, "")).not.toContain("\n");
  });
  fc.assert(splice, seeded);
});

test.each([
  ["Title", "Title\n\n## Grounds\n\n- pursued: It holds\n"],
  ["Title\n## Grounds\n\n- old\n\n## Notes\n", "Title\n## Grounds\n\n- old\n- pursued: It holds\n\n## Notes\n"],
  ["Title\n```\n## Grounds\n```\n", "Title\n```\n## Grounds\n```\n\n## Grounds\n\n- pursued: It holds\n"],
])("a reopened record with the body %j gets one resolution and one Grounds", (body, expected) => {
  const reopened = recordText(1, { Impact: "internal", resolution: '"old"' }, body);
  expect(resolvedRecord(reopened, resolution)).toBe(recordText(1, { resolution: '"Done"', impact: "fix" }, expected));
});
