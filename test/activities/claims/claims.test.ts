import { expect, test } from "vitest";
import { Claims } from "../../../activities/claims/claims.ts";
import { formatClaim, parseClaim } from "../../../activities/claims/format.ts";
import { standings } from "../../../activities/claims/standing.ts";
import { originUpstream } from "../../../activities/git/origin.ts";
import { testWorld } from "../../support/test-world.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const AT = Date.parse("2026-11-05T08:15:11Z");
const CLAIM = {
  holder: "h_1",
  copy: "theirs",
  footprint: ["src/app"],
  claimedAt: AT,
  expiresAt: AT + 2 * HOUR,
  released: false,
};
const asCommit = (message) => `tree 0\ncommitter T <t@example.invalid> ${AT / 1000} +0000\n\n${message}`;
const issue = (id, footprint = []) => ({ id, revision: "abc", footprint });

test("a hand-back is written as the original writes it, and read back", () => {
  const claim = { ...CLAIM, released: true, handedBack: { kind: "unachievable", revision: "abc" } };
  const message = formatClaim("iss-1", claim);
  expect(message.replace(/abcd:[\d.]+/, "abcd:V")).toBe(`abcd reservation released: iss-1

Abcd-Reservation: iss-1
Abcd-Holder: h_1
Abcd-Copy: theirs
Abcd-Footprint: src/app
Abcd-Claimed-At: 2026-11-05T08:15:11Z
Abcd-Expires-At: 2026-11-05T10:15:11Z
Abcd-Released-At: 2026-11-05T10:15:11Z
Abcd-Handed-Back: unachievable
Abcd-Record: abc
Assisted-by: abcd:V
`);
  expect(parseClaim(asCommit(message))).toEqual(claim);
});

test("a footprint can neither add a trailer nor pass 4,096 bytes", () => {
  const message = formatClaim("iss-1", { ...CLAIM, footprint: ["a\nAbcd-Released-At: now", "b", "c".repeat(5000)] });
  expect(parseClaim(asCommit(message))).toEqual({ ...CLAIM, footprint: ["b"] });
});

const older =
  "x\n\nabcd-holder: login\nABCD-CLAIMED-AT: 2026-11-05T08:15:11Z\nAbcd-Novel: 1\nAbcd-Expires-At: 2030-01-01T00:00:00Z\n";
test.each([
  ["a live claim", formatClaim("iss-1", CLAIM), HOUR, "held"],
  ["one that ended under five minutes ago", formatClaim("iss-1", CLAIM), 2 * HOUR + 4 * MINUTE, "held"],
  ["one that ended five minutes ago", formatClaim("iss-1", CLAIM), 2 * HOUR + 5 * MINUTE, "free"],
  ["one's own", formatClaim("iss-1", { ...CLAIM, copy: "ours" }), 0, "free"],
  ["a release", formatClaim("iss-1", { ...CLAIM, released: true }), 0, "free"],
  [
    "a hand-back",
    formatClaim("iss-1", { ...CLAIM, released: true, handedBack: { kind: "closed", revision: "abc" } }),
    99 * HOUR,
    "handed-back",
  ],
  [
    "a hand-back of an edited record",
    formatClaim("iss-1", { ...CLAIM, released: true, handedBack: { kind: "closed", revision: "old" } }),
    0,
    "free",
  ],
  ["an older claim, in any case", older, 23 * HOUR, "held"],
  ["any claim after a day", older, 25 * HOUR, "free"],
  ["an unreadable tip", "nonsense", HOUR, "held"],
  ["an unreadable tip after two hours", "nonsense", 3 * HOUR, "free"],
])("%s", (_, message, later, expected) => {
  const claims = new Map([["iss-1", parseClaim(asCommit(message))]]);
  expect(standings(claims, { copy: "ours", lease: 2 * HOUR, now: AT + later })(issue("iss-1")).is).toBe(expected);
});

test.each([
  ["src/app", "held"],
  ["src", "held"],
  ["./src/app/main.ts", "held"],
  ["src/apple", "free"],
])("a footprint of %s beside another copy's src/app is %s", (path, expected) => {
  const standingOf = standings(new Map([["iss-1", CLAIM]]), { copy: "ours", lease: HOUR, now: AT });
  expect(standingOf(issue("iss-2", [path])).is).toBe(expected);
});

function twoCopies() {
  const world = testWorld({ origin: true });
  const copies = [world.repo, world.clone("other").cwd].map((root) => {
    world.sh("git config user.name T; git config user.email t@example.invalid", root);
    return new Claims({ root, holder: "h_1", copy: root, lease: HOUR }, originUpstream(root, "main"));
  });
  return { world, copies };
}

test("of two copies that claim at once one wins, and a late renewal brings no deleted claim back", async () => {
  const { world, copies } = twoCopies();
  const ends = await Promise.all(copies.map((claims) => claims.hold(issue("iss-1"))));
  expect(ends.filter(Boolean)).toHaveLength(1);
  const [winner, loser] = ends[0] ? copies : copies.toReversed();
  await loser.remove("iss-1");
  expect(await winner.hold(issue("iss-1"), { renewal: true })).toBe(null);
  expect(world.sh("git for-each-ref refs/heads/abcd-reserved", world.target)).toBe("");
});

test("where origin forbids deleting a claim, it is released", async () => {
  const { world, copies } = twoCopies();
  world.sh("git config receive.denyDeletes true", world.target);
  await copies[0].hold(issue("iss-1"));
  await copies[0].remove("iss-1");
  expect(world.claim("iss-1")).toContain("Abcd-Released-At");
});
