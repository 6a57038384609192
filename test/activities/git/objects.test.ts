import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { listTree, readFileAt, readObject, revParse, TooLarge } from "../../../activities/git/objects.ts";
import { ledgerRepository } from "../../support/ledger-repository.ts";

const readerPids = () =>
  execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, parent, ...args]) => Number(parent) === process.pid && args.includes("cat-file"))
    .map(([pid]) => Number(pid));

test.each(["sha1", "sha256"])("reads files, trees and revisions under %s", async (format) => {
  const { root, git, commit } = ledgerRepository(`--object-format=${format}`);
  const tip = commit({ "a b/é.txt": "one\n", empty: "" });
  expect(await readFileAt(root, tip, "a b/é.txt")).toBe("one\n");
  expect(await readFileAt(root, tip, "empty")).toBe("");
  expect(await readFileAt(root, tip, "a b")).toBeUndefined();
  expect(await readFileAt(root, tip, "no such 1")).toBeUndefined();
  expect(await revParse(root, "main\ninfo main")).toBeUndefined();
  expect(await revParse(root, `${tip}^{tree}`)).toBe(git("rev-parse", "HEAD^{tree}"));
  expect(await listTree(root, `${tip}:a b`)).toEqual([
    { name: "é.txt", kind: "file", id: git("rev-parse", "HEAD:a b/é.txt") },
  ]);
});

test("sees commits, refs and packs made after it started", async () => {
  const { root, git, commit } = ledgerRepository();
  expect(await revParse(root, "main")).toBeUndefined();
  for (const text of ["one", "two", "three"]) {
    const tip = commit({ file: text });
    git("branch", "-f", "side");
    if (text !== "one") git("gc", "--prune=now");
    expect(await revParse(root, "refs/heads/side")).toBe(tip);
    expect(await readFileAt(root, "main", "file")).toBe(text);
  }
  git("branch", "-D", "side");
  expect(await revParse(root, "side")).toBeUndefined();
});

test("refuses an object over the limit and still answers the next question", async () => {
  const { root, commit } = ledgerRepository();
  const tip = commit({ big: "x".repeat(300_000), small: "y" });
  const [big, small] = await Promise.allSettled([
    readObject(root, `${tip}:big`, 299_999),
    readFileAt(root, tip, "small"),
  ]);
  expect(big.reason).toBeInstanceOf(TooLarge);
  expect(small.value).toBe("y");
  expect(await readFileAt(root, tip, "big", 300_000)).toBe("x".repeat(300_000));
});

test("uses one process, and starts another when it is killed", async () => {
  const { root, commit } = ledgerRepository();
  const tip = commit();
  const before = readerPids();
  await Promise.all([revParse(root, "main"), revParse(root, "HEAD")]);
  const started = readerPids().filter((pid) => !before.includes(pid));
  expect(started).toHaveLength(1);
  process.kill(started[0], "SIGKILL");
  expect(await revParse(root, "main")).toBe(tip);
});

test("follows a worktree that was removed and made again", async () => {
  const { root, git, commit } = ledgerRepository();
  const worktree = join(root, "lane");
  for (const tip of [commit(), commit({ file: "x" })]) {
    git("worktree", "add", "--detach", worktree, tip);
    expect(await revParse(worktree, "HEAD")).toBe(tip);
    git("worktree", "remove", worktree);
  }
  await expect(revParse(worktree, "HEAD")).rejects.toThrow("cannot start");
});

test("gives git's words where there is no repository", async () => {
  const { root } = ledgerRepository();
  rmSync(join(root, ".git/HEAD"));
  await expect(revParse(root, "HEAD")).rejects.toThrow("not a git repository");
});

test("holds the process open for an answer, and no longer", async () => {
  const { root, commit } = ledgerRepository();
  const tip = commit();
  const contents = `import { revParse } from "./activities/git/objects.ts";
    revParse(${JSON.stringify(root)}, "HEAD").then(() => revParse(${JSON.stringify(root)}, "main")).then(console.log);`;
  const options = { bundle: true, write: false, format: "esm", platform: "node", packages: "external" };
  const { outputFiles } = await build({ stdin: { contents, resolveDir: process.cwd() }, ...options });
  const output = execFileSync(process.execPath, ["--input-type=module"], {
    input: outputFiles[0].text,
    timeout: 30_000,
  });
  expect(`${output}`).toBe(`${tip}\n`);
});
