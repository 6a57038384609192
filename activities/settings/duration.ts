const UNITS: [RegExp, number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|wks?|weeks?)$/, 604_800_000],
];

/** The milliseconds in `90s`, `1h30m` or `2 days`; undefined for anything else, a bare number included. */
export function parseDuration(text: string): number | undefined {
  const part = /(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)(?:,?\s*(?:and\s+)?(?=[\d.])|$)/y;
  const typed = text.trim().toLowerCase();
  let total = 0;
  do {
    const [, amount, name = ""] = part.exec(typed) ?? [];
    const unit = UNITS.find(([spelling]) => spelling.test(name));
    if (!unit) return undefined;
    total += Number(amount) * unit[1];
  } while (part.lastIndex < typed.length);
  return Math.round(total);
}
