import { findAddress, isGitHub } from "../forge/address.ts";
import { Refusal } from "../refusal.ts";
import { oneLine } from "../text.ts";
import { tryGit } from "./git.ts";
import { revParse } from "./objects.ts";

const ASKING = 30_000;

export interface Target {
  origin: "none" | "github" | "other";
  target: string;
  /** Where origin is out of reach: why, and the target's commit as the checkout last saw it. */
  offline?: { reason: string; tip: string };
}

/** The branch that work lands on: origin's default branch, or with no origin the one that is checked out. */
export async function findTarget(root: string): Promise<Target> {
  const [url, head] = await Promise.all([
    ask(root, "config", "remote.origin.url"),
    ask(root, "symbolic-ref", "-q", "HEAD"),
  ]);
  if (url) {
    const [address, branch] = await Promise.all([findAddress(root, url), defaultBranch(root)]);
    return { origin: address && isGitHub(address.host) ? "github" : "other", ...branch };
  }
  if (!head)
    throw new Refusal(
      "HEAD is detached and there is no origin, so work has no branch to land on.",
      "Check one out: git switch <branch>",
    );
  if (!(await revParse(root, head)))
    throw new Refusal("This repository has no commits.", 'Make one: git add -A && git commit -m "Start"');
  return { origin: "none", target: head.replace("refs/heads/", "") };
}

async function defaultBranch(root: string): Promise<Omit<Target, "origin">> {
  const { code, stdout, stderr } = await tryGit(root, ["ls-remote", "--symref", "origin", "HEAD"], { timeout: ASKING });
  const target = stdout.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1];
  if (target) return { target };
  if (code === 0)
    throw new Refusal("origin has no default branch with a commit on it.", "Push one: git push -u origin HEAD");

  const reason = `origin cannot be reached: ${oneLine(stderr)}`;
  const known = await ask(root, "symbolic-ref", "-q", "refs/remotes/origin/HEAD");
  const tip = known && (await revParse(root, known));
  if (!tip) throw new Refusal(reason, "See that this works with no prompt: git fetch origin");
  return { target: known.replace("refs/remotes/origin/", ""), offline: { reason, tip } };
}

const ask = async (root: string, ...args: string[]): Promise<string> => (await tryGit(root, args)).stdout;
