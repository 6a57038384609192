import fs from "node:fs";
import path from "node:path";
import { isWithin } from "../../wall/toolchains.ts";
import type { Wall } from "../agent.ts";

/** What `:minimal` opens. It is needed for links such as /bin, which a rule of ours would not make. */
const SYSTEM = ["/bin", "/sbin", "/usr", "/etc", "/lib", "/lib64", "/nix/store"];
/** Codex gives each command its own. */
const OWN = ["/proc", "/dev"];

/**
 * A wall's paths as Codex's rules. Codex can neither open a path for reading inside one that it denies nor nest two
 * denials, so it is told what may be read, and denials are kept for what that would expose.
 */
export function filesystemRules({
  writable,
  hidden,
  readable,
}: Pick<Wall, "writable" | "hidden" | "readable">): Record<string, string> {
  const open = ["/", ...readable].flatMap((place) => openPlaces(place, [...hidden, ...OWN]));
  const exposed = hidden.filter((place) => [...SYSTEM, ...writable].some((folder) => isWithin(folder, place)));
  const denied = exposed.filter((place) => !exposed.some((outer) => outer !== place && isWithin(outer, place)));
  return Object.fromEntries([
    ...[":minimal", ...open].map((place) => [place, "read"]),
    ...denied.map((place) => [place, "deny"]),
    ...writable.map((place) => [place, "write"]),
  ]);
}

/** `place` less what is closed in it, as the fewest whole files and folders. */
function openPlaces(place: string, closed: string[]): string[] {
  if (closed.includes(place)) return [];
  if (!closed.some((inner) => isWithin(place, inner))) return [place];
  return entriesOf(place)
    .filter((entry) => entry.isDirectory() || entry.isFile())
    .flatMap(({ name }) => openPlaces(path.join(place, name), closed));
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // What the person cannot list stays closed.
    return [];
  }
}
