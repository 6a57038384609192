const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
] as const;

/** In its two largest units, such as "2d 3h". */
export function span(milliseconds: number): string {
  let left = Math.max(0, Math.round(milliseconds / 1000) * 1000);
  const parts = UNITS.map(([unit, size]) => {
    const count = Math.floor(left / size);
    left -= count * size;
    return count > 0 ? `${count}${unit}` : "";
  });
  const first = parts.findIndex(Boolean);
  return first < 0
    ? "0s"
    : parts
        .slice(first, first + 2)
        .join(" ")
        .trim();
}

/** Local time, such as "08:15:03". */
export const clock = (at: number): string => new Date(at).toTimeString().slice(0, 8);

/** Local time, such as "Jan 05 08:15:03". */
export const dayAndClock = (at: number): string => `${new Date(at).toDateString().slice(4, 10)} ${clock(at)}`;

/** Local time, to the second if it is near, and with its day if that is not today: "Tue Jan 5 08:00". */
export function localTime(at: number, now = Date.now()): string {
  const day = (time: number): string => new Date(time).toDateString();
  const time = Math.abs(at - now) < 600_000 ? clock(at) : clock(at).slice(0, 5);
  return day(at) === day(now) ? time : `${day(at).replace(/ 0?(\d+) \d+$/, " $1")} ${time}`;
}

/** "Tue Jan 5 08:00 (in 2d 3h)". */
export function moment(at: number, now = Date.now()): string {
  return `${localTime(at, now)} (${at >= now ? `in ${span(at - now)}` : `${span(now - at)} ago`})`;
}
