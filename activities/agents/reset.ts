import { casual } from "chrono-node/en";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
/** "10am" read at 10:03 is a reset that is late, not tomorrow's. */
const LATENESS = HOUR;

/**
 * The reset that a limit's wording names, as read at `now`. It may be in the past.
 * A time with no zone is this machine's, since the CLI that wrote it runs here.
 */
export function readReset(wording: string, now: number): number | null {
  const epoch = /\|(\d{10})\b/.exec(wording)?.[1];
  if (epoch) return Number(epoch) * 1000;

  const phrase = /\b(?:resets?|try again)\b([^·∙\n]{1,100})/i.exec(wording)?.[1] ?? "";
  const zone = /\(([A-Za-z][\w/+-]*)\)/.exec(phrase)?.[1] ?? /\bUTC\b/.exec(phrase)?.[0];
  const offsetAt = offsetsOf(zone);
  if (!offsetAt) return null;

  // chrono knows no IANA zones, so it works on the zone's wall clock as if that were UTC.
  const wallNow = now + offsetAt(now);
  const time = casual.parse(phrase.replace(/\(.*/, ""), { instant: new Date(wallNow), timezone: 0 })[0]?.start;
  if (!time) return null;
  let wall = time.date().getTime();
  if (!time.isCertain("day")) {
    const period = time.isCertain("weekday") ? 7 * DAY : DAY;
    wall += Math.ceil((wallNow - LATENESS - wall) / period) * period;
  }
  return wall - offsetAt(wall - offsetAt(wall));
}

/** How far a zone's clocks are ahead of UTC at an instant. Undefined for a zone that does not exist. */
function offsetsOf(timeZone: string | undefined): ((instant: number) => number) | undefined {
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    return (instant) => {
      const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
      return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    };
  } catch {
    return undefined;
  }
}
