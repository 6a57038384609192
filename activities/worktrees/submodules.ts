import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import pLimit from "p-limit";
import { git, nulSeparated, tryGit } from "../git/git.ts";
import { realFolder } from "../real-folder.ts";
import { makePrivateFolder } from "../run/home.ts";
import { readSettings } from "./drivers.ts";

const FETCHING = 600_000;
const oneFetchAtATime = pLimit(1);

interface Superproject {
  gitDir: string;
  commit: string;
  /** The commit whose .gitmodules says where to fetch from, which is never a lane's. */
  trusted(): Promise<string>;
  /** The person's own checkout of it. */
  own: string;
  /** What a relative address starts from; by default its origin. */
  url?: string;
  /** A repository of the drain's own, for commits that the person's copy lacks. */
  store: string;
}

/**
 * Writes each submodule's files afresh, and gives their paths. They get no repository, so there is nothing in them
 * that git would take settings or hooks from.
 */
export async function fillSubmodules(folder: string, parent: Superproject): Promise<string[]> {
  if (!existsSync(path.join(folder, ".gitmodules"))) return [];
  const listing = nulSeparated(await git("/", ["--git-dir", parent.gitDir, "ls-tree", "-rz", parent.commit]));
  const links = listing.flatMap((entry) => {
    const [, commit, name] = entry.match(/^160000 commit (\w+)\t(.*)/s) ?? [];
    return commit && name ? { commit, name } : [];
  });
  for (const { commit, name } of links) {
    rmSync(realFolder(folder, name, { replace: true }), { recursive: true, force: true });
    const [place, own] = [realFolder(folder, name), path.join(parent.own, name)];
    const url = await addressOf(parent, name);
    // A linked worktree often lacks the submodules that its main checkout has.
    const copies = [path.join(own, ".git"), path.join(parent.gitDir, "modules", name)];
    const held = await Promise.all(copies.map((copy) => holds(copy, commit)));
    const gitDir = copies.find((_, index) => held[index]) ?? (await fetched(parent.store, url, commit));
    // The person may do without it too, as with a private one.
    if (!gitDir) continue;
    const index = path.join(place, ".git");
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: place, GIT_INDEX_FILE: index };
    await git(place, ["-c", "core.splitIndex=false", "read-tree", "--reset", "-u", "--no-sparse-checkout", commit], {
      env,
    });
    rmSync(index, { force: true });
    await fillSubmodules(place, { gitDir, commit, trusted: async () => commit, own, url, store: parent.store });
  }
  return links.map(({ name }) => name);
}

const holds = async (gitDir: string, commit: string): Promise<boolean> =>
  (await tryGit("/", ["--git-dir", gitDir, "cat-file", "-e", commit])).code === 0;

function fetched(store: string, url: string | undefined, commit: string): Promise<string | undefined> {
  return oneFetchAtATime(async () => {
    if (await holds(store, commit)) return store;
    if (!url) return undefined;
    await git(makePrivateFolder(store), ["init", "--quiet", "--bare"]);
    // As for `git submodule`, an address that a repository gives may not use every protocol.
    const options = { env: { GIT_PROTOCOL_FROM_USER: "0" }, timeout: FETCHING };
    const args = ["--git-dir", store, "fetch", "--quiet", "--depth=1", "--", url, commit];
    return (await tryGit(store, args, options)).code === 0 ? store : undefined;
  });
}

async function addressOf({ gitDir, trusted, own, url }: Superproject, name: string): Promise<string | undefined> {
  const listed = await readSettings(gitDir, ["--blob", `${await trusted()}:.gitmodules`, "--list"]);
  const key = [...listed].find(([key, value]) => key.endsWith(".path") && value === name)?.[0];
  const address = key && listed.get(key.replace(/path$/, "url"));
  if (!address || !/^\.\.?\//.test(address)) return address;
  const from = url ?? ((await tryGit(own, ["remote", "get-url", "origin"])).stdout || own);
  const [, host = "", rest = ""] = from.match(/^(\w+:\/\/[^/]*|[^/]*:)?(.*)/) ?? [];
  return host + path.posix.join(rest, address);
}
