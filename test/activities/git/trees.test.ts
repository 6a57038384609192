import { execFileSync, spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changedPaths, joinTrees } from "../../../activities/git/trees.ts";
import { scratchFolder } from "../../support/scripts.ts";

// Names that sort differently as files and as folders, and one that is not ASCII.
const name = fc.constantFrom("a", "a.b", "a-", "é", "z");
const file = fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
const edits = fc.array(fc.tuple(file, fc.constantFrom("one", "two", "run", null)), { maxLength: 5 });

test("comparing and joining trees gives what git's own diff and merge give", async () => {
  const root = scratchFolder();
  const git = (args, input) => execFileSync("git", args.split(" "), { cwd: root, input, encoding: "utf8" }).trim();
  git("init -q");
  const commit = (branch, changes, from) =>
    [
      `reset refs/heads/${branch}\ncommit refs/heads/${branch}\ncommitter T <t@example.invalid> 0 +0000\ndata ${branch.length}\n${branch}`,
      ...(from ? [`from refs/heads/${from}`] : []),
      ...changes.map(([path, text]) =>
        text ? `M ${text === "run" ? 100755 : 100644} inline ${path}\ndata 3\n${text}` : `D ${path}`,
      ),
    ].join("\n");
  let joins = 0;

  const property = fc.asyncProperty(edits, edits, edits, async (start, left, right) => {
    git(
      "fast-import --force --quiet",
      `${commit("base", start)}\n${commit("ours", left, "base")}\n${commit("theirs", right, "base")}\n`,
    );
    const [base, ours, theirs] = git("rev-parse base ours theirs").split("\n");
    const diff = git(`diff-tree -r -z --name-only ${base} ${ours}`).split("\0").filter(Boolean);
    expect((await changedPaths(root, base, ours)).sort()).toEqual(diff.sort());

    const joined = await joinTrees(root, base, ours, theirs);
    if (!joined) return;
    joins += 1;
    const merged = spawnSync("git", ["-c", "merge.directoryRenames=false", "merge-tree", ours, theirs], {
      cwd: root,
      encoding: "utf8",
    });
    expect([merged.status, merged.stdout.trim()]).toEqual([0, joined]);
  });
  await fc.assert(property, { seed: 7, numRuns: 80 });
  expect(joins).toBeGreaterThan(20);
});
