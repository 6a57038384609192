import { afterEach, expect, test, vi } from "vitest";
import { Refusal } from "../../activities/refusal.ts";
import { parseWhen } from "../../cli/when.ts";

afterEach(() => vi.unstubAllEnvs());

function when(text, zone = "America/New_York", now = "2027-01-04T15:00:00Z") {
  vi.stubEnv("TZ", zone);
  return parseWhen(text, new Date(now));
}

// It is Monday 4 January, 10:00 in New York.
test.each([
  ["2027-01-05T08:00:00Z", "2027-01-05T08:00Z"],
  ["2027-01-05t08:00:00.250+05:30", "2027-01-05T02:30:00.250Z"],
  ["2027-01-05 08:00:00-01:00", "2027-01-05T09:00Z"],
  ["2027-01-05", "2027-01-05T23:59:59-05:00"],
  ["2027-01-04", "2027-01-04T23:59:59-05:00"],
  [" 2027-01-05  08:00 ", "2027-01-05T08:00-05:00"],
  ["8AM", "2027-01-05T08:00-05:00"],
  ["8:30 p.m.", "2027-01-04T20:30-05:00"],
  ["12am", "2027-01-05T00:00-05:00"],
  ["noon", "2027-01-04T12:00-05:00"],
  ["midnight", "2027-01-05T00:00-05:00"],
  ["4pm UTC", "2027-01-04T16:00Z"],
  ["monday 9:00", "2027-01-11T09:00-05:00"],
  ["Monday at 11:00", "2027-01-04T11:00-05:00"],
  ["monday", "2027-01-04T23:59:59-05:00"],
  ["next monday", "2027-01-11T23:59:59-05:00"],
  ["5pm fri", "2027-01-08T17:00-05:00"],
  ["sunday", "2027-01-10T23:59:59-05:00"],
  ["Tomorrow", "2027-01-05T23:59:59-05:00"],
  ["tomorrow 8am", "2027-01-05T08:00-05:00"],
  ["Jan 5", "2027-01-05T23:59:59-05:00"],
  ["jan 3", "2028-01-03T23:59:59-05:00"],
  ["Dec 31", "2027-12-31T23:59:59-05:00"],
  ["5th January 2027, 8am", "2027-01-05T08:00-05:00"],
  ["25/12/2027", "2027-12-25T23:59:59-05:00"],
  ["2027-03-14", "2027-03-14T23:59:59-04:00"],
  ["2027-11-07 01:30-05:00", "2027-11-07T06:30Z"],
  ["90s", "2027-01-04T15:01:30Z"],
  ["1H30M", "2027-01-04T16:30Z"],
  ["in 3 days", "2027-01-07T15:00Z"],
])("%j is %s", async (text, instant) => expect(await when(text)).toEqual(new Date(instant)));

test.each([
  ["3d", "Europe/London", "2027-03-27T12:00Z", "2027-03-30T12:00Z"],
  ["8am", "Europe/London", "2027-03-27T12:00Z", "2027-03-28T07:00Z"],
  ["1:30", "Europe/London", "2027-03-28T12:00Z", "2027-03-29T00:30Z"],
  ["tomorrow", "Pacific/Kiritimati", "2027-01-04T11:00Z", "2027-01-06T23:59:59+14:00"],
  ["2027-09-04", "America/Santiago", "2027-09-01T00:00Z", "2027-09-04T23:59:59-04:00"],
])("%j in %s at %s is %s", async (text, zone, now, instant) =>
  expect(await when(text, zone, now)).toEqual(new Date(instant)),
);

test.each(
  Object.entries({
    "has passed": ["2027-01-03", "today 9am", "yesterday", "last friday", "0s", "2020-01-01T00:00:00Z"],
    "reads two ways": ["03/04/2027", "3/4", "8", "monday 8", "tomorrow morning", "2027-11-07 01:30", "friday jan 5"],
    "does not exist": ["2027-02-30", "2027-13-01", "25:00", "13pm", "2027-03-14 02:30", "march 14 2:30am"],
    "is not a date": [
      "",
      "soon",
      "tomorrow or so",
      "8am sharp",
      "3d later maybe",
      "feb 30",
      "january",
      "-3h",
      "8am 9am",
    ],
    "too far off": ["99999999999d"],
  }).flatMap(([cause, texts]) => texts.map((text) => [text, cause])),
)("%j is refused: %s", async (text, cause) => {
  const error = await when(text).catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(error.message).toContain(cause);
});
