import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };

const HOUR = 3_600_000;
const LONGEST_MESSAGE = 4096;
export const LONGEST_CLAIM = 24 * HOUR;
const UNREADABLE_HOLDS = 2 * HOUR;

/** One act on a claim, in the form that the original abcd reads and writes. */
export interface Claim {
  holder: string;
  copy: string;
  footprint: string[];
  claimedAt: number;
  expiresAt: number;
  released: boolean;
  /** It stands while the issue's revision is this one. */
  handedBack?: { kind: string; revision: string };
}

export function formatClaim(issue: string, claim: Claim): string {
  const { holder, copy, footprint, claimedAt, expiresAt, released, handedBack } = claim;
  const message = [
    `abcd reservation${released ? " released" : ""}: ${issue}`,
    "",
    `Abcd-Reservation: ${issue}`,
    `Abcd-Holder: ${holder}`,
    `Abcd-Copy: ${copy}`,
    ...footprint.filter((file) => !/\p{Cc}/u.test(file)).map((file) => `Abcd-Footprint: ${file}`),
    `Abcd-Claimed-At: ${stamp(claimedAt)}`,
    `Abcd-Expires-At: ${stamp(expiresAt)}`,
    ...(released ? [`Abcd-Released-At: ${stamp(expiresAt)}`] : []),
    ...(handedBack ? [`Abcd-Handed-Back: ${handedBack.kind}`, `Abcd-Record: ${handedBack.revision}`] : []),
    `Assisted-by: abcd:${manifest.version}\n`,
  ].join("\n");
  if (Buffer.byteLength(message) <= LONGEST_MESSAGE || footprint.length === 0) return message;
  return formatClaim(issue, { ...claim, footprint: footprint.slice(0, -1) });
}

const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const Times = z.object({ claimedAt: time, expiresAt: time });

/** Reads a claim from its commit object. One that cannot be read is held, by nobody we know, from its commit date. */
export function parseClaim(commit: string): Claim {
  const message = commit.slice(commit.indexOf("\n\n") + 2);
  const all = (key: string): string[] =>
    [...message.matchAll(new RegExp(`^abcd-${key}:(.*)$`, "gim"))].map(([, value = ""]) => value.trim());
  const [holder, copy = "", kind, revision] = ["holder", "copy", "handed-back", "record"].map((key) => all(key)[0]);
  const times = Times.safeParse({ claimedAt: all("claimed-at")[0], expiresAt: all("expires-at")[0] }).data;
  if (!times || !holder || Buffer.byteLength(message) > LONGEST_MESSAGE) {
    const claimedAt = Number(commit.match(/^committer .* (\d+) [+-]\d+$/m)?.[1] ?? 0) * 1000;
    return { holder: "", copy: "", footprint: [], claimedAt, expiresAt: claimedAt + UNREADABLE_HOLDS, released: false };
  }
  return {
    holder,
    copy,
    footprint: all("footprint"),
    claimedAt: times.claimedAt,
    expiresAt: Math.min(times.expiresAt, times.claimedAt + LONGEST_CLAIM),
    released: all("released-at").length > 0,
    ...(kind && revision && { handedBack: { kind, revision } }),
  };
}

const stamp = (time: number): string => new Date(time).toISOString().replace(/\.\d+/, "");
