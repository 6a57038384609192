import { fastForward, type Place } from "./fast-forward.ts";
import { revParse } from "./objects.ts";
import { refsUnder, updateRefs } from "./refs.ts";
import type { Upstream } from "./upstream.ts";

const CLAIMS = "refs/abcd/reserved/";
/** Listing the claims takes a process. One claim, which is what a swap turns on, is always read afresh. */
const LISTED_FOR = 250;

/** With no origin, the target is a branch of the checkout and claims are refs beside it. */
export function localUpstream(place: Place): Upstream {
  const { root, target } = place;
  let listing: { at: number; claims: Promise<Map<string, string>> } | undefined;
  const claim = (name: string): Promise<string | undefined> => revParse(root, CLAIMS + name);
  return {
    refresh: async () => {},
    async tip() {
      const tip = await revParse(root, `refs/heads/${target}`);
      if (!tip) throw new Error(`the branch ${target} is gone`);
      return tip;
    },
    async claims() {
      if (!listing || Date.now() - listing.at > LISTED_FOR)
        listing = { at: Date.now(), claims: refsUnder(root, CLAIMS) };
      return listing.claims;
    },
    claim,
    async swap({ name, from, to }) {
      try {
        await updateRefs(root, { ref: CLAIMS + name, to, from: from ?? null });
      } catch (error) {
        if ((await claim(name)) === from) throw error;
        return "raced";
      }
      const listed = await listing?.claims;
      if (to) listed?.set(name, to);
      else listed?.delete(name);
      return "moved";
    },
    advance: (from, to) => fastForward(place, from, to),
  };
}
