import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import { commitOf, makeCommit, merge } from "../git/commits.ts";
import { gitByShell } from "../git/dialogue.ts";
import { git, nulSeparated } from "../git/git.ts";
import { revParse } from "../git/objects.ts";
import { updateRefs } from "../git/refs.ts";
import { LaunchSlot } from "../launches/slot.ts";
import { readJson, writeJson } from "../run/files.ts";
import { branchOf, worktreePath } from "../run/folders.ts";
import { makePrivateFolder } from "../run/home.ts";
import type { RunFile } from "../run/run-file.ts";
import { type Commit, IssueId, ObjectId } from "../run/state.ts";
import { filterFlags } from "./drivers.ts";
import { copyFiles, excluding, Furnishings, findFurnishings, isPlaceholder, isUntouched } from "./furnishings.ts";
import { makeRemovable } from "./removal.ts";
import { fillSubmodules } from "./submodules.ts";

/** On disk only once the worktree is whole. */
const Tenancy = z.object({
  /** Whose work it holds; null for a check's, and while it changes hands. */
  issue: IssueId.nullable(),
  head: ObjectId.nullable(),
  /** `edited`: it may hold work that is on no branch. `setting-up`: what differs is setup's. */
  condition: z.enum(["saved", "edited", "setting-up"]),
  furnishings: Furnishings,
  /** The commit of the target on which `setup` last began from nothing, and passed. */
  furnishedFrom: ObjectId.optional(),
  submodules: z.array(z.string()).optional(),
});
type Tenancy = z.infer<typeof Tenancy>;

/** Two `git worktree add` at once trip over each other's half-written files. */
const oneAtATime = pLimit(1);

/**
 * A reusable worktree. Its HEAD is detached, so that nothing done in it moves a branch, and the person can check a
 * lane's branch out. Call its methods inside `slot.exclusively`.
 */
export class Worktree {
  readonly path: string;
  readonly slot: LaunchSlot;
  readonly number: number;
  readonly #run: RunFile;
  readonly #gitDir: string;
  readonly #file: string;
  readonly #tip: () => Promise<string>;
  #tenancy: Tenancy | undefined;

  constructor(run: RunFile, number: number, tip: () => Promise<string>) {
    this.#tip = tip;
    this.number = number;
    this.path = worktreePath(run, number);
    this.slot = new LaunchSlot(run.folder, number);
    this.#run = run;
    this.#gitDir = path.join(run.gitDir, "worktrees", path.basename(this.path));
    this.#file = path.join(run.folder, "slots", `${number}.json`);
    this.#tenancy = readJson(this.#file, Tenancy);
  }

  get tenancy(): Readonly<Tenancy> | undefined {
    return this.#isWhole() ? this.#tenancy : undefined;
  }

  /** Names its own git folder, since the `.git` file in the worktree is the lane's to rewrite. */
  async git(args: string[], fields?: string[]): Promise<string> {
    const flags = await filterFlags(this.#run, this.#tip);
    return gitByShell(this.path, [...flags, ...args], { GIT_DIR: this.#gitDir, GIT_WORK_TREE: this.path }, fields);
  }

  /** Saves the last tenant's work, then leaves exactly `commit` and the furnishings. */
  async checkOut(commit: string, issue: string | null): Promise<void> {
    await this.save();
    const isNew = !this.tenancy;
    if (isNew) await this.#make(commit);
    this.#note({ issue: null, head: null, condition: "saved" });
    this.#relink();
    const reset = async (): Promise<void> => {
      await this.git(["checkout", "--quiet", "--force", "--detach", commit]);
      if (!isNew) await this.git(["clean", "-ffdxq", ...excluding(this.#furnishings())]);
    };
    await reset().catch(() => {
      makeRemovable(this.path);
      return reset();
    });
    const { root, gitDir, folder, settings } = this.#run;
    const store = path.join(folder, "submodules.git");
    const submodules = await fillSubmodules(this.path, { gitDir, commit, trusted: this.#tip, own: root, store });
    copyFiles(root, this.path, settings.copy);
    if (settings.copy.length > 0) await this.noteFurnishings();
    this.#note({ issue, head: commit, submodules });
  }

  /** Leaves only the commit and the `copy` files, since a lane may have written in what `setup` made. */
  async strip(): Promise<void> {
    const { head, issue = null } = this.tenancy ?? {};
    this.#note({ furnishings: { made: [], changed: {} }, furnishedFrom: undefined });
    if (head) await this.checkOut(head, issue);
  }

  noteFurnishedFrom(commit: string): void {
    this.#note({ furnishedFrom: commit });
  }

  async noteFurnishings(): Promise<void> {
    this.#note({ condition: "saved", furnishings: await findFurnishings(this.path, (args) => this.git(args)) });
  }

  mark(condition: Tenancy["condition"]): void {
    if (this.#tenancy?.condition !== condition) this.#note({ condition });
  }

  /** Ends whatever runs here, and commits any edits to the tenant's branch. */
  async save(): Promise<Commit | undefined> {
    await this.slot.vacate();
    for (const name of ["index", "HEAD"]) rmSync(path.join(this.#gitDir, `${name}.lock`), { force: true });
    const { issue, head, condition } = this.tenancy ?? {};
    if (!issue || !head || condition !== "edited") return undefined;
    const { root } = this.#run;
    const ref = `refs/heads/${branchOf(issue)}`;
    this.#relink();
    const edits = await this.#snapshot(head);
    const parent = await commitOf(root, (await revParse(root, ref)) ?? head);
    const message = `wip(${issue}): what the lane holds`;
    const commit = (tree: string, on: string): Promise<Commit> => makeCommit(root, { tree, parents: [on], message });
    // The person may have committed to the branch meanwhile. Both are kept, and the files here are then out of date.
    const tree = parent.id === head ? edits : (await merge(root, head, parent.id, (await commit(edits, head)).id)).tree;
    const saved = tree === parent.tree ? parent : await commit(tree, parent.id);
    await updateRefs(root, { ref, to: saved.id }, { ref: `worktrees/${path.basename(this.path)}/HEAD`, to: saved.id });
    this.#note({ head: tree === edits ? saved.id : null, condition: "saved" });
    return saved;
  }

  /** Its files go to the trash, which is emptied later: deleting dependencies can take longer than an ending may. */
  remove(): void {
    const edited = this.#tenancy?.condition === "edited";
    rmSync(this.#file, { force: true });
    this.#tenancy = undefined;
    rmSync(this.#gitDir, { recursive: true, force: true });
    if (!existsSync(this.path)) return;
    const bin = makePrivateFolder(path.join(this.#run.folder, edited ? "unsaved" : "trash"));
    renameSync(this.path, path.join(bin, `${path.basename(this.path)}-${Date.now()}`));
  }

  async #snapshot(head: string): Promise<string> {
    const furnishings = this.#furnishings();
    // An agent may have staged them.
    if (furnishings.made.length + Object.keys(furnishings.changed).length > 0)
      await this.git(["read-tree", "--reset", head]);
    const differing = ["ls-files", "-z", "--modified", "--others", "--exclude-standard", ...excluding(furnishings)];
    const files = nulSeparated(await this.git(differing)).filter(
      (file) =>
        !file.endsWith("/") &&
        !this.#tenancy?.submodules?.includes(file) &&
        !isUntouched(furnishings, this.path, file) &&
        !isPlaceholder(this.path, file),
    );
    if (files.length > 0) await this.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], files);
    return this.git(["write-tree"]);
  }

  async #make(commit: string): Promise<void> {
    this.remove();
    makePrivateFolder(path.dirname(this.path));
    await oneAtATime(() =>
      git(this.#run.root, ["worktree", "add", "--quiet", "--detach", "--no-checkout", this.path, commit]),
    );
  }

  #relink(): void {
    const link = path.join(this.path, ".git");
    rmSync(link, { recursive: true, force: true });
    writeFileSync(link, `gitdir: ${this.#gitDir}\n`);
  }

  #isWhole(): boolean {
    return existsSync(this.path) && existsSync(path.join(this.#gitDir, "HEAD"));
  }

  #furnishings(): Furnishings {
    return this.#tenancy?.furnishings ?? { made: [], changed: {} };
  }

  #note(change: Partial<Tenancy>): void {
    const blank: Tenancy = { issue: null, head: null, condition: "saved", furnishings: this.#furnishings() };
    const tenancy = { ...blank, ...this.#tenancy, ...change };
    writeJson(this.#file, tenancy);
    this.#tenancy = tenancy;
  }
}
