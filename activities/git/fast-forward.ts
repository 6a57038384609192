import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { readJson, writeJson } from "../run/files.ts";
import { git, nulSeparated, tryGit } from "./git.ts";
import { readObject, revParse } from "./objects.ts";
import { changedPaths } from "./trees.ts";
import type { Moved } from "./upstream.ts";

export interface Place {
  root: string;
  gitDir: string;
  target: string;
  /** The checkout's folder in ABCD_HOME. */
  folder: string;
}

/** On disk while the person's working tree is being changed, so that a kill can be mended. */
const Intent = z.object({ tree: z.string(), from: z.string(), to: z.string(), at: z.number() });
const intentFile = ({ folder }: Place): string => path.join(folder, "fast-forward.json");

/** Moves a local target, and the working tree that has it checked out, keeping all that the person has there. */
export async function fastForward(place: Place, from: string, to: string): Promise<Moved> {
  const { root, target } = place;
  const ref = `refs/heads/${target}`;
  await mendFastForward(place);
  const listing = await git(root, ["for-each-ref", "--format=%(objectname)%00%(worktreepath)", ref]);
  const [tip, tree] = nulSeparated(listing);
  if (tip !== from) return "raced";
  if (!tree && isBeingRebased(place)) return { refused: `${target} is being rebased; finish or abort that` };

  if (tree) writeJson(intentFile(place), { tree, from, to, at: Date.now() });
  const merge = ["merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-verify-signatures"];
  const { code, stderr } = tree
    ? await tryGit(tree, ["-c", `branch.${target}.mergeOptions=`, ...merge, to])
    : await tryGit(root, ["update-ref", "-m", "abcd: land", ref, to, from]);
  const inTheWay = stderr.match(/(?<=^\t).+/gm);
  // Git refuses before it writes; any other failure may have left half the files written.
  if (code === 0 || inTheWay) rmSync(intentFile(place), { force: true });
  if (code === 0) return "moved";
  if ((await revParse(root, ref)) !== from) return "raced";
  return { refused: inTheWay ? `your files are in the way; commit, stash or move ${inTheWay.join(", ")}` : stderr };
}

/** Undoes the part of a fast-forward that a kill let happen. Only files that hold what it was writing are touched. */
export async function mendFastForward(place: Place, killed = false): Promise<void> {
  const intent = readJson(intentFile(place), Intent);
  if (!intent) return;
  const { tree, from, to, at } = intent;
  if (killed && existsSync(tree)) await removeLocks(tree, place.target, at);
  if (existsSync(tree) && (await git(tree, ["rev-parse", "HEAD"])) === from) {
    const changed = await changedPaths(tree, from, to);
    const written: string[] = [];
    for (const file of changed) if (await wasWritten(tree, file, to, at)) written.push(file);
    await restore(tree, from, written);
  }
  rmSync(intentFile(place));
}

async function removeLocks(tree: string, target: string, since: number): Promise<void> {
  const names = ["index", "HEAD", "ORIG_HEAD", `refs/heads/${target}`].flatMap((name) => ["--git-path", name]);
  for (const file of (await git(tree, ["rev-parse", "--path-format=absolute", ...names])).split("\n")) {
    const madeAt = statSync(`${file}.lock`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (madeAt > since - 1000 && madeAt < since + 60_000) rmSync(`${file}.lock`);
  }
}

async function wasWritten(tree: string, file: string, commit: string, since: number): Promise<boolean> {
  const found = lstatSync(path.join(tree, file), { throwIfNoEntry: false });
  if (!found) return true;
  if (!found.isFile() || found.mtimeMs < since - 1000) return false;
  const meant = (await readObject(tree, `${commit}:${file}`))?.body;
  return meant?.subarray(0, found.size).equals(readFileSync(path.join(tree, file))) ?? false;
}

async function restore(tree: string, commit: string, files: string[]): Promise<void> {
  const each = (args: string[], paths: string[]): Promise<string> | undefined =>
    paths.length === 0
      ? undefined
      : git(tree, ["--literal-pathspecs", ...args, "--pathspec-file-nul", "--pathspec-from-file=-"], {
          input: paths.join("\0"),
        });
  const tracked: string[] = [];
  for (const file of files) {
    rmSync(path.join(tree, file), { force: true });
    if (await revParse(tree, `${commit}:${file}`)) tracked.push(file);
  }
  await each(["reset", "--quiet", commit], files);
  await each(["checkout", commit], tracked);
}

/** A rebase detaches HEAD, and aborting it would put the branch back behind what had landed. */
function isBeingRebased({ gitDir, target }: Place): boolean {
  const linked = path.join(gitDir, "worktrees");
  const trees = [gitDir, ...(existsSync(linked) ? readdirSync(linked).map((name) => path.join(linked, name)) : [])];
  return trees
    .flatMap((tree) => ["rebase-merge", "rebase-apply"].map((kind) => path.join(tree, kind, "head-name")))
    .some((file) => existsSync(file) && readFileSync(file, "utf8").trim() === `refs/heads/${target}`);
}
