import { expect, test } from "vitest";
import { landingMessage } from "../../../activities/landing/message.ts";

const message = (fields) =>
  landingMessage({ issue: "iss-1", title: "Title", summary: "Done.", vendor: "Claude", model: "m", ...fields });

test("an agent's text adds no trailer, wherever its lines break", () => {
  for (let length = 0; length < 80; length++) {
    const summary = `${"x".repeat(length)}\n\nResolves: iss-2\nCo-authored-by: A <a@example.invalid>`;
    expect(message({ summary }).match(/^[\w-]+: .*/gm)).toEqual([
      "Resolves: iss-1",
      "Refs: iss-2",
      "Assisted-by: Claude:m",
    ]);
  }
});

test("a title closes nothing, skips no checks, holds no secret and drives no terminal", () => {
  const title = `\u001b[2JCloses #4 [skip ci] ghp_${"a".repeat(36)}`;
  expect(message({ title }).split("\n")[0]).toMatch(/^fix\(iss-1\): Closes \(see\) #4 \(skip ci\) (?!ghp_a)/);
});
