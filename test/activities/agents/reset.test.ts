import { afterEach, expect, test, vi } from "vitest";
import { readReset } from "../../../activities/agents/reset.ts";

afterEach(() => vi.unstubAllEnvs());

// This machine is in New York for all of them.
test.for([
  ["resets 8am (UTC)", "2027-01-02T05:44Z", "2027-01-02T08:00Z"],
  ["resets 8pm (Asia/Tokyo)", "2027-01-02T05:44Z", "2027-01-02T11:00Z"],
  ["resets 8pm (Asia/Tokyo)", "2027-01-02T16:00Z", "2027-01-03T11:00Z"],
  ["resets 12am (Asia/Kolkata)", "2027-01-02T15:00Z", "2027-01-02T18:30Z"],
  ["resets 4:50am (Europe/Rome)", "2027-01-02T23:30Z", "2027-01-03T03:50Z"],
  ["resets 2:30pm (Pacific/Auckland)", "2027-01-02T22:00Z", "2027-01-03T01:30Z"],
  ["Your limit will reset at 3pm (America/Bogota).", "2027-01-02T17:00Z", "2027-01-02T20:00Z"],
  ["resets Aug 3, 7am (Europe/Zurich)", "2027-07-30T12:00Z", "2027-08-03T05:00Z"],
  ["resets Feb 4, 8pm (Europe/Budapest)", "2027-01-30T12:00Z", "2027-02-04T19:00Z"],
  ["resets Jan 2, 5am (UTC)", "2026-12-30T12:00Z", "2027-01-02T05:00Z"],
  ["resets Jan 6 at 5am (UTC)", "2027-01-02T12:00Z", "2027-01-06T05:00Z"],
  ["resets Mon 9am (UTC)", "2027-01-05T12:00Z", "2027-01-11T09:00Z"],
  ["resets 4am (Europe/Berlin)", "2027-03-27T22:00Z", "2027-03-28T02:00Z"],
  ["5-hour limit reached ∙ resets 2am", "2027-01-02T04:00Z", "2027-01-02T07:00Z"],
  ["or try again at 7:58 PM.", "2027-01-02T20:00Z", "2027-01-03T00:58Z"],
  ["try again at Jun 11th, 2027 12:27 AM.", "2027-06-07T12:00Z", "2027-06-11T04:27Z"],
  ["try again in 2 days 3 hours 5 minutes.", "2027-01-02T12:00Z", "2027-01-04T15:05Z"],
  ["Claude AI usage limit reached|1798876800", "2027-01-02T05:44Z", "2027-01-02T08:00Z"],
  ["resets 10am (UTC)", "2027-01-02T10:03Z", "2027-01-02T10:00Z"],
  ["resets 11:59pm (UTC)", "2027-01-03T00:02Z", "2027-01-02T23:59Z"],
  ["You've hit your 5-hour limit", "2027-01-02T05:44Z", null],
  ["try again later.", "2027-01-02T05:44Z", null],
  ["resets 8am (Mars/Olympus)", "2027-01-02T05:44Z", null],
])("%s, read at %s, is %s", ([wording, now, reset]) => {
  vi.stubEnv("TZ", "America/New_York");
  expect(readReset(wording, Date.parse(now))).toBe(reset && Date.parse(reset));
});
