import * as z from "zod";
import { Obstacle } from "../obstacle.ts";
import { oneLine } from "../text.ts";

/** GitHub asks for at least this long after a secondary limit that names no time. */
const SECONDARY_LIMIT = 60_000;

const Headers = z.record(z.string(), z.coerce.string());
/** Octokit's errors: REST's have a status, and GraphQL's a list of typed errors. */
const Failure = z.object({
  message: z.string().catch("no answer"),
  status: z.number().optional(),
  errors: z.array(z.object({ type: z.string().optional() })).catch([]),
  headers: Headers.optional(),
  response: z.object({ headers: Headers.optional() }).optional(),
});

/** A request that failed, as the wait that it calls for. */
export class ForgeTrouble extends Obstacle {
  readonly status: number | undefined;

  constructor(error: unknown) {
    const failure = Failure.parse(error);
    super(...waitFor(failure));
    this.status = failure.status;
  }
}

/** For `catch`, where one of these statuses is an answer and no trouble. */
export const unless =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (error instanceof ForgeTrouble && error.resetsAt === null && statuses.includes(error.status ?? 0)) return;
    throw error;
  };

function waitFor(failure: z.infer<typeof Failure>): ConstructorParameters<typeof Obstacle> {
  const { status = 0, errors } = failure;
  const headers = failure.response?.headers ?? failure.headers ?? {};
  const said = oneLine(failure.message.replace(/ - https:\S+$/, ""));
  if (status === 429 || (status < 500 && /rate limit|abuse detection/i.test(said))) {
    const after = Number(headers["retry-after"]) * 1000;
    const reset = headers["x-ratelimit-remaining"] === "0" && Number(headers["x-ratelimit-reset"]) * 1000;
    return [
      "outage",
      "GitHub's rate limit is reached",
      after ? Date.now() + after : reset || Date.now() + SECONDARY_LIMIT,
    ];
  }
  if (status === 401) return ["account", `GitHub refuses the token (${said}); renew it, or type: gh auth login`];
  const types = errors.map(({ type }) => type);
  if ([403, 404, 410].includes(status) || types.includes("FORBIDDEN") || types.includes("INSUFFICIENT_SCOPES")) {
    const needs = headers["x-accepted-github-permissions"];
    return ["account", `GitHub denies the token access (${said})${needs ? `; it needs ${needs}` : ""}`];
  }
  if ((status >= 400 && status < 500) || types.includes("UNPROCESSABLE")) return ["queue", `GitHub refuses: ${said}`];
  return ["outage", `GitHub's API does not answer: ${said}`];
}
