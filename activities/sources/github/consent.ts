import { createHash } from "node:crypto";
import * as z from "zod";
import type { Forge } from "../../forge/forge.ts";
import { HANDED_BACK, type Listed, Person, same } from "./listing.ts";
import type { People } from "./people.ts";

const BATCH = 100;

/** Only GraphQL says who edited a body. The text comes in the same answer, so it cannot be newer than its history. */
const HISTORIES = `query($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue {
  title
  body
  userContentEdits(first: 100) { totalCount nodes { editedAt editor { login } } }
  timelineItems(last: 100, itemTypes: [LABELED_EVENT, UNLABELED_EVENT, RENAMED_TITLE_EVENT]) { nodes {
    __typename
    ... on LabeledEvent { createdAt actor { login } label { name } }
    ... on UnlabeledEvent { createdAt actor { login } label { name } }
    ... on RenamedTitleEvent { createdAt actor { login } }
  } }
} } }`;
const History = z.object({
  title: z.string(),
  body: z.string(),
  userContentEdits: z
    .object({ totalCount: z.int(), nodes: z.array(z.object({ editedAt: z.string(), editor: Person.nullable() })) })
    .nullable(),
  timelineItems: z.object({
    nodes: z.array(
      z.object({
        __typename: z.string(),
        createdAt: z.string(),
        actor: Person.nullable(),
        label: z.object({ name: z.string() }).optional(),
      }),
    ),
  }),
});
type History = z.infer<typeof History>;

export interface Consent {
  title: string;
  body: string;
  /** Changes each time that the hand-back label is removed. */
  revision: string;
  /** Why the label does not stand for a maintainer's consent to this text. */
  doubt: string | undefined;
}

/** Reads what labels consent to. An issue's history is asked for again only when the issue has changed. */
export class Consents {
  readonly #forge: Forge;
  readonly #people: People;
  readonly #label: string;
  readonly #known = new Map<number, { stamp: string; history: History }>();

  constructor(forge: Forge, people: People, label: string) {
    this.#forge = forge;
    this.#people = people;
    this.#label = label;
  }

  /** Asks about many at once. */
  async learn(issues: Listed[]): Promise<void> {
    const changed = issues.filter((issue) => this.#known.get(issue.number)?.stamp !== stampOf(issue));
    while (changed.length > 0) {
      const batch = changed.splice(0, BATCH);
      const ids = batch.map(({ node_id }) => node_id);
      const { nodes } = await this.#forge.graphql(HISTORIES, z.object({ nodes: z.array(History) }), { ids });
      for (const [index, issue] of batch.entries()) {
        this.#known.set(issue.number, { stamp: stampOf(issue), history: nodes[index] as History });
      }
    }
  }

  async of(issue: Listed): Promise<Consent> {
    await this.learn([issue]);
    const history = this.#known.get(issue.number)?.history as History;
    const lifted = lastEvent(history, "UnlabeledEvent", HANDED_BACK);
    const revision = digest([issue.number, lifted?.createdAt]);
    return { title: history.title, body: history.body, revision, doubt: await this.#doubt(history) };
  }

  async #doubt(history: History): Promise<string | undefined> {
    const labelled = lastEvent(history, "LabeledEvent", this.#label);
    // An issue form can put a label on in an outsider's name.
    if (!labelled || !(await this.#people.writes(labelled.actor?.login))) return "nobody with write access labelled it";
    const { nodes: edits = [], totalCount = 0 } = history.userContentEdits ?? {};
    if (totalCount > edits.length) return "it has too many edits to tell who made them";
    const changes = [
      ...edits.map(({ editedAt, editor }) => ({ createdAt: editedAt, actor: editor })),
      ...history.timelineItems.nodes.filter(({ __typename }) => __typename === "RenamedTitleEvent"),
    ];
    for (const { actor } of changes.filter(({ createdAt }) => createdAt >= labelled.createdAt)) {
      if (!(await this.#people.writes(actor?.login)))
        return "someone without write access edited it after it was labelled";
    }
    return undefined;
  }
}

const lastEvent = (
  history: History,
  type: string,
  name: string,
): History["timelineItems"]["nodes"][number] | undefined =>
  history.timelineItems.nodes.findLast(({ __typename, label }) => __typename === type && same(label?.name, name));

const stampOf = ({ updated_at, title, body, labels }: Listed): string => digest([updated_at, title, body, labels]);

const digest = (facts: unknown[]): string => createHash("sha1").update(JSON.stringify(facts)).digest("hex");
