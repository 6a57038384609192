import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Refusal } from "../../../activities/refusal.ts";
import { parseDuration } from "../../../activities/settings/duration.ts";
import { guessCommands } from "../../../activities/settings/guess.ts";
import { resolveSettings } from "../../../activities/settings/resolve.ts";
import { Settings } from "../../../activities/settings/schema.ts";
import { ledgerRepository } from "../../support/ledger-repository.ts";

const REPOSITORY = ".abcd/drain.json";
const OWN = ".git/abcd/drain.json";
const HOME = "config/abcd/drain.json";

afterEach(() => vi.unstubAllEnvs());

function resolve({ committed = {}, files = {}, flags = {}, config, origin = "none" }) {
  const { root, write, commit } = ledgerRepository();
  vi.stubEnv("XDG_CONFIG_HOME", join(root, "config"));
  const target = commit(committed);
  write(files);
  const checkout = { root, gitDir: join(root, ".git") };
  return resolveSettings({ flags, configFile: config && join(root, config), checkout, target, origin });
}

test("the first layer to set a key wins, and deadlines merge key by key", async () => {
  const { settings, problems } = await resolve({
    committed: {
      [REPOSITORY]: '{"check": "repo", "setup": "repo", "fixRounds": 1, "deadlines": {"check": "5m", "probe": "1s"}}',
    },
    files: {
      [REPOSITORY]: '{"fixRounds": 9}',
      [HOME]: '{"setup": "home", "label": "home", "deadlines": {"probe": "2s"}}',
      [OWN]: '{"label": "own", "model": "own"}',
      "named.json": '{"model": "named", "lanes": 3}',
    },
    config: "named.json",
    flags: { lanes: "4", review: false, check: undefined, until: "8am" },
  });
  expect(problems).toEqual([]);
  expect(settings).toMatchObject({
    check: "repo",
    fixRounds: 1,
    setup: "home",
    label: "own",
    model: "named",
    lanes: 4,
  });
  expect(settings).toMatchObject({ review: false, sandbox: true, land: "merge", lease: 7_200_000, notify: null });
  expect(settings.deadlines).toEqual({ implementer: 10_800_000, reviewer: 3_600_000, check: 300_000, probe: 2000 });
  expect(Settings.parse(JSON.parse(JSON.stringify(settings)))).toEqual(settings);
});

test("reads a file with a BOM, CRLF, comments and a trailing comma", async () => {
  const text = '\uFEFF{\r\n  // ours\r\n  "check": "a // b", /* why */\r\n  "agent": "Codex",\r\n}\r\n';
  expect((await resolve({ files: { [OWN]: text } })).settings).toMatchObject({ check: "a // b", agent: "codex" });
});

test.each([
  ['{"fix_rounds": 2}', '"fix_rounds" is not a setting. Did you mean "fixRounds"?'],
  ['{"__proto__": {}}', '"__proto__" is not a setting'],
  ['{"waits": {"cpa": "1s"}}', '"waits.cpa" is not a setting. Did you mean "cap"?'],
  ['{"waits": {"cap": 600}}', '"waits.cap" is 600, but must be a duration such as "90s"'],
  ['{"lease": "1s"}', 'must be a duration from "2s"'],
  ['{"lanes": 33}', "from 1 to 32"],
  ['{"check": " "}', "or false for none"],
  ['{"copy": ["../secret"]}', "inside the checkout"],
  ['{"network": ["https://example.com"]}', "a list of hosts"],
  ['{"lanes": 1,\n"lanes": 2}', 'line 2: "lanes" is set twice'],
  ['{\n"lanes": 1\n"checks": 2}', "line 3: not JSON (comma expected)"],
  ['{"check": "npm\u00A0test"}', "no-break space"],
  ["[".repeat(1001), "opening brackets"],
  ["[]", "one JSON object"],
  [Buffer.from("\uFEFF{}", "utf16le"), "not UTF-8"],
])("refuses %s", async (text, cause) => {
  const error = await resolve({ files: { [OWN]: text } }).catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(error.message).toContain(OWN);
  expect(error.message).toContain(cause);
});

test("names every fault at once", async () => {
  const refused = resolve({
    committed: { [REPOSITORY]: '{"sandbox": false}' },
    files: { [HOME]: " ".repeat(2 ** 20 + 1) },
    config: "absent.json",
    flags: { lanes: "many" },
  });
  await expect(refused).rejects.toThrow(
    /"sandbox" is each person's own.*limit of 1 MiB.*absent.json.*--lanes is "many"/s,
  );
});

test.each([
  [{}, /has no "check"/],
  [{ files: { [REPOSITORY]: '{"check": "x"}' } }, /only in your working tree/],
  [{ flags: { check: false }, origin: "other" }, /--land merge/],
  [{ flags: { check: false, land: "pr" } }, /no origin/],
  [{ flags: { check: false, source: "github" } }, /no origin/],
])("%j is a problem for a run only", async (request, problem) => {
  expect((await resolve(request)).problems).toEqual([expect.stringMatching(problem)]);
});

test("defaults come from the target's Makefile, lockfile and origin", async () => {
  const committed = { Makefile: "lint preflight: build\n", "package-lock.json": "{}" };
  const { settings } = await resolve({ committed, files: { "pnpm-lock.yaml": "" }, origin: "github" });
  expect(settings).toMatchObject({ check: "make preflight", setup: "npm ci", land: "pr" });
});

test.each([
  [
    { "package.json": '{"scripts": {"test": "x"}}', "pnpm-lock.yaml": "" },
    "pnpm install --frozen-lockfile",
    "pnpm test",
  ],
  [{ "package.json": '{"scripts": {"test": "echo no test specified"}}' }, undefined, undefined],
  [{ "package.json": '{"dependencies": {}}' }, "npm install --no-package-lock", undefined],
  [
    { "uv.lock": "", "pyproject.toml": "", "go.mod": "" },
    "uv sync --frozen && go mod download",
    "uv run --no-sync pytest && go test ./...",
  ],
  [{ Makefile: "preflight := 1\n.PHONY: preflight\ntest:\n" }, undefined, "make test"],
])("guesses commands from %j", async (files, setup, check) => {
  expect(await guessCommands(Object.keys(files), async (file) => files[file])).toEqual({ setup, check });
});

test.each([
  ["90s", 90_000],
  ["1H30m", 5_400_000],
  ["1.5 hours", 5_400_000],
  ["1 day, 2 hours", 93_600_000],
  ["250ms", 250],
  ...["", "8", "-1h", "1h30", "1h x", "3 months", "1,5h"].map((text) => [text, undefined]),
])("the duration %j is %s", (text, milliseconds) => expect(parseDuration(text)).toBe(milliseconds));
