import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";

const TIMEOUT = 60_000;
const REMEMBERED = 1000;
const PAGE = 100;

const Client = Octokit.plugin(paginateRest, retry, throttling);
export type Client = InstanceType<typeof Client>;
type Reply = Awaited<ReturnType<Client["request"]>>;

/** Absorbs one short blip and no more: any longer trouble is the workflow's to wait out. */
export function createClient(baseUrl: string, auth: string): Client {
  const client = new Client({
    baseUrl,
    auth,
    userAgent: "abcd-drain",
    retry: { retries: 1, retryAfterBaseValue: 500, doNotRetry: [400, 401, 403, 404, 405, 409, 410, 422, 429, 451] },
    throttle: { onRateLimit: () => false, onSecondaryRateLimit: () => false },
    request: {
      fetch: (url: string, init: RequestInit) => fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT) }),
    },
  });
  client.hook.before("request", ({ headers }) => {
    headers["x-github-api-version"] = "2022-11-28";
  });
  askConditionally(client);
  return client;
}

/** An answer of 304 costs nothing of the hourly limit. */
function askConditionally(client: Client): void {
  const replies = new Map<string, Reply>();
  client.hook.wrap("request", async (request, options) => {
    if (options.method !== "GET" || options.request?.parseSuccessResponseBody === false) return request(options);
    const { url } = client.request.endpoint.parse(options);
    const known = replies.get(url);
    if (known) options.headers["if-none-match"] = known.headers.etag;
    const reply = await Promise.resolve(request(options)).catch((error) => {
      if (known && error.status === 304) return known;
      throw error;
    });
    replies.delete(url);
    // A full last page stays the same when another page comes to follow it.
    const mayGrow = reply.data?.length === PAGE && !reply.headers.link?.includes('rel="next"');
    if (reply.headers.etag && !mayGrow) replies.set(url, reply);
    if (replies.size > REMEMBERED) replies.delete(replies.keys().next().value ?? "");
    // Paging rewrites what it is given.
    return structuredClone(reply);
  });
}
