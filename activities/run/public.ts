const TIMES = new Set(["at", "since", "resetsAt", "nextLook", "until", "startedAt", "endedAt", "from", "to"]);

/** An event or any other flat record as programs are given it, with its times in RFC 3339. */
export function publicEvent(record: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [
      key,
      TIMES.has(key) && typeof value === "number" ? new Date(value).toISOString() : value,
    ]),
  );
}
