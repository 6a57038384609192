import type { Commit } from "../run/state.ts";
import { git, gitError, nulSeparated, tryGit } from "./git.ts";
import { revParse } from "./objects.ts";
import { joinTrees } from "./trees.ts";
import { writeObject } from "./write-object.ts";

/** A signing key may ask for a touch that nobody is there to give. */
const SIGNING = 120_000;

export async function commitOf(root: string, id: string): Promise<Commit> {
  const tree = await revParse(root, `${id}^{tree}`);
  if (!tree) throw new Error(`the commit ${id} is not in the repository`);
  return { id, tree };
}

interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** One that other people will see is signed, where the person signs their commits. */
  published?: boolean;
}

export async function makeCommit(root: string, { tree, parents, message, published }: NewCommit): Promise<Commit> {
  const { author, committer, signs } = await authorshipOf(root);
  if (published && signs) {
    const args = ["commit-tree", "-S", tree, ...parents.flatMap((parent) => ["-p", parent])];
    return { id: await git(root, args, { input: message, timeout: SIGNING }), tree };
  }
  const now = `${Math.floor(Date.now() / 1000)} ${new Date().toTimeString().slice(12, 17)}`;
  const header = [
    `tree ${tree}`,
    ...parents.map((id) => `parent ${id}`),
    `author ${author} ${now}`,
    `committer ${committer} ${now}`,
  ];
  return { id: await writeObject(root, "commit", `${header.join("\n")}\n\n${message.trimEnd()}\n`), tree };
}

/** Adds to `onto` what `head` changed since `base`. Where there are conflicts, the tree holds their markers. */
export async function merge(
  root: string,
  base: string,
  onto: string,
  head: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const joined = await joinTrees(root, base, onto, head);
  if (joined) return { tree: joined, conflicts: [] };
  // With `base` as its parent, a target that was rewound does not get back what was taken off it.
  const target = await makeCommit(root, { ...(await commitOf(root, onto)), parents: [base], message: "The target" });
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", head, target.id];
  const result = await tryGit(root, args);
  const [tree, ...files] = nulSeparated(result.stdout);
  if (!tree || (result.code !== 0 && result.code !== 1)) throw gitError(args, result);
  return { tree, conflicts: result.code === 1 && files.length === 0 ? ["."] : files };
}

interface Authorship {
  author: string;
  committer: string;
  signs: boolean;
}

const authorships = new Map<string, Authorship>();

async function authorshipOf(root: string): Promise<Authorship> {
  const known = authorships.get(root);
  if (known) return known;
  const ident = async (who: string): Promise<string> =>
    (await git(root, ["var", `GIT_${who}_IDENT`])).replace(/ \d+ \S+$/, "");
  const [author, committer, signing] = await Promise.all([
    ident("AUTHOR"),
    ident("COMMITTER"),
    git(root, ["config", "--type=bool", "--default=false", "commit.gpgSign"]),
  ]);
  const authorship = { author, committer, signs: signing === "true" };
  authorships.set(root, authorship);
  return authorship;
}
