import type { Settings } from "../settings/schema.ts";
import { quoted } from "./message.ts";

/** Says, on the pull request itself, which commit a drain put there. */
export const markOf = (commit: string): string => `<!-- abcd:commit ${commit} -->`;

/** A pull request's words, from its commit's message. It ends in the trailers, for a squash that takes the body. */
export function pullRequestText(
  { issue, commit, message }: { issue: string; commit: string; message: string },
  { check, review }: Pick<Settings, "check" | "review">,
): { title: string; body: string } {
  const [title = "", ...summary] = message.trim().split("\n\n");
  const trailers = summary.pop();
  const paragraphs = [
    markOf(commit),
    issue.startsWith("gh-") && `Closes #${issue.slice(3)}`,
    "**Summary**, in the agent's words",
    quoted(summary.join(" ")),
    check ? `**Check**: passed on this tree\n\n${quoted(check)}` : "**Check**: none was run",
    review ? "**Review**: approved by a second agent" : "**Review**: none",
    trailers,
  ];
  return { title, body: paragraphs.filter(Boolean).join("\n\n") };
}
