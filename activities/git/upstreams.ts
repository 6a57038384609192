import type { Place } from "./fast-forward.ts";
import { localUpstream } from "./local.ts";
import { originUpstream } from "./origin.ts";
import type { Upstream } from "./upstream.ts";

export function upstreamOf(place: Place & { origin: string }): Upstream {
  return place.origin === "none" ? localUpstream(place) : originUpstream(place.root, place.target);
}
