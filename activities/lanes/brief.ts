import { implementerBrief, reviewerBrief } from "../agents/briefs.ts";
import type { Context } from "../context.ts";
import { git } from "../git/git.ts";
import { readFileAt } from "../git/objects.ts";
import type { Issue } from "../sources/source.ts";
import { baseOf, headOf } from "./branch.ts";
import { protectedPaths } from "./protected.ts";

const LONGEST_GUIDANCE = 40_000;
const LONGEST_DIFF = 200_000;

/** What a role is told at the start of a new conversation. The lane's worktree must be saved. */
export async function briefFor(context: Context, role: "implementer" | "reviewer", issue: Issue): Promise<string> {
  const { root, settings } = context.run;
  const notes = context.notes.read(issue.id);
  const base = baseOf(context, issue.id);
  const head = (await headOf(context, issue.id)) ?? base;
  const assignment = {
    issue,
    guidance: await guidanceAt(root, base),
    check: settings.check,
    deadline: settings.deadlines[role],
  };
  const diff = async (...flags: string[]): Promise<string> =>
    head === base ? "" : cut(await git(root, ["diff-tree", "-r", "-M", ...flags, base, head]), LONGEST_DIFF);

  if (role === "reviewer") {
    return reviewerBrief({
      ...assignment,
      summary: notes.summary ?? "",
      diff: await diff("-p"),
      earlierFindings: notes.findings,
    });
  }
  return implementerBrief({
    ...assignment,
    protectedPaths: await protectedPaths(context.run),
    held: (await diff("--stat=200", "--stat-count=200")) || undefined,
    setback: notes.setback,
    feedback: notes.feedback,
  });
}

async function guidanceAt(root: string, commit: string): Promise<string | undefined> {
  const texts = await Promise.all(["AGENTS.md", "CLAUDE.md"].map((file) => readFileAt(root, commit, file)));
  // One of them is often a link to the other, or a line that imports it.
  const own = texts.filter((text) => text && !/^@?(\.\/)?(AGENTS|CLAUDE)\.md\s*$/.test(text));
  return cut([...new Set(own)].join("\n\n"), LONGEST_GUIDANCE) || undefined;
}

const cut = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}\n[cut short]` : text);
