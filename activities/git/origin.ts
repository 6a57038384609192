import { batched } from "../batched.ts";
import { git, tryGit } from "./git.ts";
import { revParse } from "./objects.ts";
import { NETWORK_TIMEOUT, push } from "./push.ts";
import { refsUnder } from "./refs.ts";
import type { Swap, Upstream } from "./upstream.ts";

const CLAIMS = "refs/heads/abcd-reserved/";
/** Fetched apart from the person's own refs, so that their git and ours never want the same lock. */
const FETCHED_CLAIMS = "refs/abcd/origin/reserved/";
const FETCHED_TARGET = "refs/abcd/origin/target";

export function originUpstream(root: string, target: string): Upstream {
  const ref = `refs/heads/${target}`;
  let known: { tip: string; claims: Map<string, string> } | undefined;
  let askedAt = 0;
  // What was pushed while a fetch ran is newer than what that fetch saw.
  let pushedMeanwhile: (() => void)[] = [];

  const fetch = batched<void, NonNullable<typeof known>>(async () => {
    const startedAt = Date.now();
    pushedMeanwhile = [];
    await fetchRefs(root, [`+${ref}:${FETCHED_TARGET}`, `+${CLAIMS}*:${FETCHED_CLAIMS}*`]);
    const [tip, claims] = await Promise.all([revParse(root, FETCHED_TARGET), refsUnder(root, FETCHED_CLAIMS)]);
    if (!tip) throw new Error(`origin has no branch ${target}`);
    known = { tip, claims };
    askedAt = startedAt;
    for (const learn of pushedMeanwhile) learn();
    return known;
  });

  const pushClaims = batched((swaps: Swap[]) =>
    push(
      root,
      swaps.map(({ name, from, to }) => ({ ref: CLAIMS + name, to, lease: from ?? "" })),
    ),
  );

  function learnNow(learn: () => void): void {
    learn();
    pushedMeanwhile.push(learn);
  }

  return {
    async refresh(maxAge = 0) {
      if (Date.now() - askedAt >= maxAge) await fetch();
    },
    tip: async () => (known ?? (await fetch())).tip,
    claims: async () => (known ?? (await fetch())).claims,
    claim: async (name) => (known ?? (await fetch())).claims.get(name),
    async swap(swap) {
      const { name, to } = swap;
      const moved = (await pushClaims(swap))(CLAIMS + name);
      if (moved === "moved") learnNow(() => (to ? known?.claims.set(name, to) : known?.claims.delete(name)));
      return moved;
    },
    async advance(from, to) {
      const moved = (await push(root, [{ ref, to }]))(ref);
      if (moved === "raced") askedAt = 0;
      if (moved === "moved") learnNow(() => known?.tip === from && Object.assign(known, { tip: to }));
      return moved;
    },
  };
}

async function fetchRefs(root: string, refspecs: string[]): Promise<void> {
  const flags = [
    "--quiet",
    "--prune",
    "--no-prune-tags",
    "--refmap=",
    "--no-write-fetch-head",
    "--recurse-submodules=no",
  ];
  const args = ["fetch", ...flags, "origin", ...refspecs];
  // A fetch fails when it meets a ref being deleted or a worktree being made; the next does not.
  const { code } = await tryGit(root, args, { timeout: NETWORK_TIMEOUT });
  if (code !== 0) await git(root, args, { timeout: NETWORK_TIMEOUT });
}
