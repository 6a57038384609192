import * as z from "zod";
import type { Forge } from "../../forge/forge.ts";
import { unless } from "../../forge/trouble.ts";
import { quoted } from "../../landing/message.ts";
import type { Disposition, Issue, Source } from "../source.ts";
import { Consents } from "./consent.ts";
import { carries, HANDED_BACK, idOf, Listed, Person, pathOf, same } from "./listing.ts";
import { People } from "./people.ts";

const OUR_MARK = "<!-- abcd:handed-back";
const LONGEST_DISCUSSION = 100_000;

const Comment = z.object({ user: Person.nullable(), body: z.string().default("") });
type Ruling = Pick<Disposition, "outcome" | "rule" | "reason"> & { blockedBy?: string[] };

/** The open GitHub issues that carry a label. Their status is GitHub's, so nothing lands beside the fix. */
export class GitHubIssues implements Source {
  readonly #forge: Forge;
  readonly #label: string;
  readonly #people: People;
  readonly #consents: Consents;

  constructor(forge: Forge, label: string) {
    this.#forge = forge;
    this.#label = label;
    this.#people = new People(forge);
    this.#consents = new Consents(forge, this.#people, label);
  }

  async survey(): Promise<Disposition[]> {
    const query = { state: "open", labels: this.#label, sort: "created", direction: "asc" };
    const listed = (await this.#forge.list("issues", Listed, query)).filter(({ pull_request }) => !pull_request);
    // One that is filed or closed between two pages shifts the rest.
    const issues = [...new Map(listed.map((issue) => [issue.number, issue])).values()];
    await this.#consents.learn(issues);
    const all: Disposition[] = [];
    for (const issue of issues) {
      const { title, revision, doubt } = await this.#consents.of(issue);
      all.push({ id: idOf(issue), title, revision, footprint: [], blockedBy: [], ...(await this.#rule(issue, doubt)) });
    }
    return all.sort((one, other) => Number(one.outcome !== "eligible") - Number(other.outcome !== "eligible"));
  }

  /** One whose consent has lapsed counts as finished, so that its lane stops. */
  async read(id: string): Promise<Issue | undefined> {
    const issue = await this.#open(id);
    if (!issue || !carries(issue, this.#label)) return undefined;
    const { title, body, revision, doubt } = await this.#consents.of(issue);
    if (doubt) return undefined;
    const comments = issue.comments > 0 ? await this.#maintainersComments(id) : [];
    const discussion = comments
      .filter(({ body }) => !body.startsWith(OUR_MARK))
      .map(({ user, body }) => `## Comment by ${user?.login}\n\n${body}`)
      .join("\n\n");
    const text = `# ${title}\n\n${body}\n\n${discussion.slice(-LONGEST_DISCUSSION)}`.trim();
    return { id, title, text, revision, footprint: [] };
  }

  async resolve(): Promise<void> {}

  owns(): boolean {
    return false;
  }

  async landed(id: string): Promise<void> {
    if (await this.#open(id))
      await this.#forge.send("PATCH", pathOf(id), { state: "closed", state_reason: "completed" });
  }

  async handedBack(id: string, kind: string, reason: string): Promise<void> {
    const issue = await this.#open(id);
    if (!issue) return;
    const mark = `${OUR_MARK} ${(await this.#consents.of(issue)).revision} -->`;
    const comments = await this.#forge.list(`${pathOf(id)}/comments`, Comment);
    if (!comments.some(({ body }) => body.startsWith(mark))) {
      const lift = `To have it taken again, remove the \`${HANDED_BACK}\` label.`;
      const body = [mark, `abcd handed this back as \`${kind}\`.`, quoted(reason), lift].join("\n\n");
      await this.#forge.send("POST", `${pathOf(id)}/comments`, { body });
    }
    if (!carries(issue, HANDED_BACK)) await this.#forge.send("POST", `${pathOf(id)}/labels`, { labels: [HANDED_BACK] });
  }

  async lift(id: string): Promise<void> {
    await this.#forge.send("DELETE", `${pathOf(id)}/labels/{name}`, { name: HANDED_BACK }).catch(unless(404));
  }

  async #rule(issue: Listed, doubt: string | undefined): Promise<Ruling> {
    if (doubt) return { outcome: "ineligible", rule: "consent", reason: `${doubt}; read it, then label it afresh` };
    if (carries(issue, HANDED_BACK)) {
      const reason = `remove its ${HANDED_BACK} label, or type: abcd retry ${idOf(issue)}`;
      return { outcome: "handback", rule: "handed-back", reason };
    }
    const assignees = issue.assignees?.map(({ login }) => login) ?? [];
    const me = assignees.length > 0 ? await this.#people.me() : undefined;
    const others = assignees.filter((login) => !same(login, me));
    if (others.length > 0) return { outcome: "skipped", rule: "assigned", reason: `assigned to ${others.join(", ")}` };
    if (carries(issue, "blocked")) return { outcome: "skipped", rule: "blocked", reason: 'it has the "blocked" label' };
    const blockedBy = await this.#blockers(issue);
    if (blockedBy.length === 0) return { outcome: "eligible", rule: "label", reason: `it is labelled ${this.#label}` };
    return { outcome: "skipped", rule: "blocked", reason: `blocked by ${blockedBy.join(", ")}`, blockedBy };
  }

  async #blockers(issue: Listed): Promise<string[]> {
    if (!issue.issue_dependencies_summary?.blocked_by) return [];
    const blockers = await this.#forge.list(`${pathOf(idOf(issue))}/dependencies/blocked_by`, Listed);
    const nameOf = (blocker: Listed): string =>
      blocker.repository_url === issue.repository_url
        ? idOf(blocker)
        : `${blocker.repository_url.split("/").slice(-2).join("/")}#${blocker.number}`;
    return blockers.filter(({ state }) => state === "open").map(nameOf);
  }

  async #open(id: string): Promise<Listed | undefined> {
    if (!id.startsWith("gh-")) return undefined;
    const issue = await this.#forge.get(pathOf(id), Listed).catch(unless(404, 410));
    // A token that has lost its access gets a 404 too, and a transferred issue answers from its new home.
    const { url } = await this.#forge.get("", z.object({ url: z.string() }));
    return issue?.state === "open" && !issue.pull_request && issue.repository_url === url ? issue : undefined;
  }

  async #maintainersComments(id: string): Promise<z.infer<typeof Comment>[]> {
    const kept = [];
    for (const comment of await this.#forge.list(`${pathOf(id)}/comments`, Comment)) {
      if (await this.#people.writes(comment.user?.login)) kept.push(comment);
    }
    return kept;
  }
}
