import { Refusal } from "../activities/refusal.ts";
import { parseDuration } from "../activities/settings/duration.ts";

/** A calendar day, as its midnight in UTC, where no day is longer than another. */
type Day = number;

interface Clock {
  sinceMidnight: number;
  /** Ahead of UTC. Undefined for local time. */
  offset?: number;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const FAR = Date.UTC(10_000, 0);
const EXAMPLES = 'Write it like 2027-01-05, "2027-01-05 08:00", 8am, "monday 9:00", tomorrow, "Jan 5" or 36h.';
const CLOCK =
  /(?:^| |(?<=\d)t)(?:at )?(\d\d?)(?=:\d\d| ?[ap]\.?m)(?::(\d\d)(?::(\d\d(?:\.\d+)?))?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?(?=,? |$)/;

/** The instant that `<when>` names, which is always after `now`. */
export async function parseWhen(text: string, now: Date): Promise<Date> {
  const typed = text.trim().toLowerCase().replace(/\s+/g, " ");
  try {
    const duration = parseDuration(typed.replace(/^(in |\+)/, ""));
    const instant = duration === undefined ? await named(typed, now) : now.getTime() + duration;
    if (instant <= now.getTime()) throw new Refusal("has passed.", `Name a time after ${now.toString()}.`);
    if (instant >= FAR) throw new Refusal("is too far off.", EXAMPLES);
    return new Date(instant);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`${JSON.stringify(text.slice(0, 80))} ${error.message}`) : error;
  }
}

async function named(typed: string, now: Date): Promise<number> {
  if (!typed || typed.length > 80) throw notATime();
  if (/^\d+$/.test(typed)) throw twoWays("Add a unit, as in 8h, or name a time, as in 8am or 20:00.");
  if (typed !== "midnight" && typed.includes("midnight"))
    throw twoWays("A day alone means its end; add 00:00 for its start.");
  const spelled = typed.replace(/\bnoon\b/, "12:00").replace("midnight", "00:00");
  const match = CLOCK.exec(spelled);
  const clock = match ? clockOf(match) : undefined;
  const dayText = spelled.replace(CLOCK, "").replace(/^[, ]*(on )?|[, ]+$/g, "");
  const today = Math.floor((now.getTime() + (clock?.offset ?? offsetAt(now.getTime()))) / DAY) * DAY;
  const days = await daysOf(dayText, today);
  if (!clock) return days.map(endOf).find((end) => end > now.getTime()) ?? 0;
  const isAhead = (wall: number): boolean =>
    Math.max(...instantsOf(wall, clock), wall - (clock.offset ?? offsetAt(now.getTime()))) > now.getTime();
  const wall = days.map((day) => day + clock.sinceMidnight).find(isAhead);
  return wall === undefined ? 0 : onlyInstant(wall, clock);
}

function clockOf([, hours, minutes = "0", seconds = "0", half, zone]: RegExpExecArray): Clock {
  const [, sign = "+", zoneHours = "0", zoneMinutes = "0"] = /([+-])(\d\d):?(\d\d)?/.exec(zone ?? "") ?? [];
  const hour = Number(hours);
  const badHour = half ? hour < 1 || hour > 12 : hour > 23;
  if (badHour || +minutes > 59 || +seconds >= 61 || +zoneHours > 23 || +zoneMinutes > 59) {
    throw new Refusal("names a time of day that does not exist.", EXAMPLES);
  }
  const hourOfDay = half ? (hour % 12) + (half === "p" ? 12 : 0) : hour;
  return {
    sinceMidnight: hourOfDay * HOUR + +minutes * MINUTE + Math.round(+seconds * 1000),
    offset: zone ? Number(`${sign}1`) * (+zoneHours * HOUR + +zoneMinutes * MINUTE) : undefined,
  };
}

/** The days that the text could mean, earliest first. */
async function daysOf(text: string, today: Day): Promise<Day[]> {
  if (!text) return [today, today + DAY];
  const [, year, month, day] = (/^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text) ?? []).map(Number);
  if (year && month !== undefined && day !== undefined) return existing([year], month, day);
  const [, first = 0, second = 0] = (/(?:^| )(\d\d?)[-/.](\d\d?)/.exec(text) ?? []).map(Number);
  if (first && ((first <= 12 && second <= 12 && first !== second) || !/\d{4}/.test(text))) {
    throw twoWays('Put the year first, as in 2027-03-04, or name the month, as in "Mar 4".');
  }
  return daysInWords(text, today);
}

async function daysInWords(text: string, today: Day): Promise<Day[]> {
  if (/morning|afternoon|evening/.test(text) || /(\bat|day|tomorrow|tonight) \d\d?$/.test(text)) {
    throw twoWays("Give the time of day in full, as in 8am or 20:00.");
  }
  const { casual } = await import("chrono-node/en");
  const date = new Date(today);
  const [result] = casual.parse(text, new Date(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), 12));
  if (result?.text !== text || result.end || result.start.isCertain("hour")) throw notATime();
  const { start } = result;
  const [year = 0, month = 0, day = 0, weekday] = (["year", "month", "day", "weekday"] as const).map(
    (part) => start.get(part) ?? 0,
  );
  const onWeekday = (day: Day): boolean => !start.isCertain("weekday") || new Date(day).getUTCDay() === weekday;
  if (start.isCertain("day")) {
    const years = start.isCertain("year") ? [year] : [date.getUTCFullYear(), date.getUTCFullYear() + 1];
    const days = existing(years, month, day);
    if (!onWeekday(days.find((day) => day >= today) ?? days[0] ?? 0))
      throw twoWays("That date falls on another weekday.");
    return days.filter(onWeekday);
  }
  if (!start.isCertain("weekday") || text.includes("week")) throw notATime();
  if (/last|past/.test(text)) return [];
  const week = Array.from({ length: 8 }, (_, ahead) => today + ahead * DAY);
  return week.slice(text.includes("next") ? 1 : 0).filter(onWeekday);
}

function existing(years: number[], month: number, day: number): Day[] {
  const dates = years.map((year) => new Date(Date.UTC(year, month - 1, day)));
  const days = dates.filter((date) => date.getUTCMonth() === month - 1 && date.getUTCDate() === day).map(Number);
  if (days.length === 0) throw new Refusal("names a day that does not exist.", EXAMPLES);
  return days;
}

const offsetAt = (instant: number): number => -new Date(instant).getTimezoneOffset() * MINUTE;

/** When a clock shows `wall`: never where a change of the clocks skips it, and twice where one repeats it. */
function instantsOf(wall: number, { offset }: Clock): number[] {
  if (offset !== undefined) return [wall - offset];
  const offsets = new Set([offsetAt(wall - DAY), offsetAt(wall + DAY)]);
  return [...offsets].map((offset) => wall - offset).filter((instant) => instant + offsetAt(instant) === wall);
}

function onlyInstant(wall: number, clock: Clock): number {
  const instants = instantsOf(wall, clock);
  const [instant] = instants;
  if (instant === undefined)
    throw new Refusal("does not exist here: the clocks skip it.", "Name a time before or after the change.");
  if (instants.length === 1) return instant;
  throw twoWays(
    `The clocks go back, so it comes twice. Name one: ${instants.map((at) => new Date(at).toISOString()).join(" or ")}`,
  );
}

function endOf(day: Day): number {
  const date = new Date(day);
  return new Date(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate() + 1).getTime() - 1000;
}

const notATime = (): Refusal => new Refusal("is not a date, a time or a duration.", EXAMPLES);
const twoWays = (mend: string): Refusal => new Refusal("reads two ways.", mend);
