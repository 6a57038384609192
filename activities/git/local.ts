import { fastForward, type Place } from "./fast-forward.ts";
import { gitError, tryGit } from "./git.ts";
import { revParse } from "./objects.ts";
import { refsUnder } from "./refs.ts";
import type { Upstream } from "./upstream.ts";

const CLAIMS = "refs/abcd/reserved/";

/** With no origin, the target is a branch of the checkout and claims are refs beside it. */
export function localUpstream(place: Place): Upstream {
  const { root, target } = place;
  return {
    refresh: async () => {},
    async tip() {
      const tip = await revParse(root, `refs/heads/${target}`);
      if (!tip) throw new Error(`the branch ${target} is gone`);
      return tip;
    },
    claims: () => refsUnder(root, CLAIMS),
    claim: (name) => revParse(root, CLAIMS + name),
    async swap({ name, from, to }) {
      const ref = CLAIMS + name;
      const args = to ? ["update-ref", ref, to, from ?? ""] : ["update-ref", "-d", ref, from ?? ""];
      const result = await tryGit(root, args);
      if (result.code === 0) return "moved";
      if ((await revParse(root, ref)) !== from) return "raced";
      throw gitError(args, result);
    },
    advance: (from, to) => fastForward(place, from, to),
  };
}
