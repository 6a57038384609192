import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const OPEN = ".abcd/work/issues/open";
export const RESOLVED = ".abcd/work/issues/resolved";
export const RULE_FILE = ".abcd/development/decisions/adrs/0001-rule.md";

const frontMatter = (fields) =>
  `---\n${Object.entries(fields)
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}\n`))
    .join("")}---\n`;

export const ruleText = (fields = {}) =>
  frontMatter({
    id: "adr-1",
    status: "accepted",
    drain_categories: "[tech-debt, documentation, inconsistency, drift, bug, ux]",
    drain_severities: "[nitpick, minor]",
    drain_security: "handback",
    drain_remedy: "required",
    ...fields,
  });

export const recordText = (number, fields = {}, body = "The title\n") =>
  `${frontMatter({
    schema_version: 1,
    id: `"iss-${number}"`,
    slug: '"x"',
    severity: '"minor"',
    category: '"bug"',
    source: '"manual-test"',
    found_during: '"a test"',
    remedy: '"Fix it"',
    ...fields,
  })}\n${body}`;

export const openRecord = (number, fields = {}) => ({ [`${OPEN}/iss-${number}-x.md`]: recordText(number, fields) });

/** A repository that lasts for one test. */
export function ledgerRepository(...initFlags) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "abcd-ledger-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trim();
  git("init", "-b", "main", ...initFlags);
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  const commit = (files = {}) => {
    write(files);
    git("add", "-A");
    git("commit", "--allow-empty", "-m", "Change");
    return git("rev-parse", "HEAD");
  };
  return { root, git, write, commit };
}
