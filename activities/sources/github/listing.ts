import * as z from "zod";

export const HANDED_BACK = "abcd:handed-back";

export const Person = z.object({ login: z.string() });

/** An issue as REST gives it. A pull request is an issue there too. */
export const Listed = z.object({
  number: z.int(),
  node_id: z.string(),
  repository_url: z.string(),
  state: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  updated_at: z.string(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
  assignees: z.array(Person).nullish(),
  comments: z.int(),
  pull_request: z.object({}).nullish(),
  issue_dependencies_summary: z.object({ blocked_by: z.int() }).nullish(),
});
export type Listed = z.infer<typeof Listed>;

export const idOf = ({ number }: Listed): string => `gh-${number}`;

export const pathOf = (id: string): string => `issues/${id.slice("gh-".length)}`;

/** GitHub ignores case in labels and logins. */
export const same = (one: string | undefined, other: string | undefined): boolean =>
  one?.toLowerCase() === other?.toLowerCase();

export const carries = ({ labels }: Listed, label: string): boolean => labels.some((name) => same(name, label));
