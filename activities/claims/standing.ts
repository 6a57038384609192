import type { Issue } from "../sources/source.ts";
import type { Claim } from "./format.ts";

/** How long after a claim's end it is still left alone, for the sake of clocks that differ. */
const GRACE = 5 * 60_000;

export interface Viewer {
  copy: string;
  lease: number;
  now: number;
}

export type Standing = { is: "free" } | { is: "held"; by: string } | { is: "handed-back"; kind: string };

/** Says of any issue whether the claims let this copy open it. */
export function standings(
  claims: ReadonlyMap<string, Claim>,
  viewer: Viewer,
): (issue: Pick<Issue, "id" | "revision" | "footprint">) => Standing {
  const others = [...claims].filter(([, claim]) => isHeldElsewhere(claim, viewer));
  return ({ id, revision, footprint }) => {
    const handedBack = claims.get(id)?.handedBack;
    if (handedBack?.revision === revision) return { is: "handed-back", kind: handedBack.kind };
    const [by] = others.find(([name, claim]) => name === id || overlap(footprint, claim.footprint)) ?? [];
    return by ? { is: "held", by } : { is: "free" };
  };
}

export function isHeldElsewhere(claim: Claim, { copy, lease, now }: Viewer): boolean {
  return claim.copy !== copy && !claim.released && now < claim.expiresAt + Math.min(GRACE, lease);
}

function overlap(ours: string[], theirs: string[]): boolean {
  const folder = (file: string): string => `/${file}/`.replace(/\/(\.?\/)+/g, "/");
  return ours.map(folder).some((one) => theirs.map(folder).some((two) => one.startsWith(two) || two.startsWith(one)));
}
