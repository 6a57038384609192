import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { graphql } from "graphql";
import { expect, onTestFinished } from "vitest";
import { checkRequest, graphqlSchema, replyOf } from "./description.ts";
import { Repository } from "./repository.ts";
import { graphqlRoot, routes } from "./routes.ts";

export const TOKEN = "made-up-token-for-the-stand-in";

/** Makes a world's origin a repository on a loopback GitHub Enterprise. Any request that GitHub would not know fails the test. */
export async function standInGitHub(world) {
  const github = new Repository(world);
  const faults = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const sent = await text(request);
    const [status, body, headers = {}] = await answer(github, request, url, sent && JSON.parse(sent)).catch((error) => {
      faults.push(`${request.method} ${request.url}: ${error.stack}`);
      return [500, { message: "The stand-in is at fault" }];
    });
    const plain = typeof body === "string";
    const payload = plain ? body : (JSON.stringify(body) ?? "");
    const etag = `"${createHash("sha1").update(payload).digest("hex")}"`;
    const unchanged = status === 200 && request.headers["if-none-match"] === etag;
    github.requests.push(`${unchanged ? 304 : status} ${request.method} ${request.url.replace(/.*acme\/app\//, "")}`);
    if (unchanged) return response.writeHead(304, { etag }).end();
    response.writeHead(status, { etag, "content-type": plain ? "text/plain" : "application/json", ...headers });
    response.end(payload);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(faults).toEqual([]);
  });

  const remote = "https://github.example/acme/app.git";
  world.sh(`git config --global url.'${world.target}'.insteadOf ${remote} && git remote set-url origin ${remote}`);
  world.write("../bin/gh", "#!/bin/sh\nexit 1\n", 0o755);
  const api = `http://127.0.0.1:${server.address().port}/api/v3`;
  Object.assign(world.env, { GH_HOST: "github.example", GITHUB_API_URL: api, GH_TOKEN: TOKEN });
  return github;
}

async function answer(github, { method, headers }, url, body) {
  if (url.pathname === "/log") return [200, github.log];
  if (headers.authorization !== `token ${TOKEN}`) return [401, { message: "Bad credentials" }];
  const trouble = github.trouble(`${method} ${url.pathname}`);
  if (trouble) return trouble;
  if (url.pathname === "/api/graphql") {
    const { query: source, variables: variableValues } = body;
    const result = await graphql({ schema: graphqlSchema, source, variableValues, rootValue: graphqlRoot(github) });
    if (result.errors) throw result.errors[0];
    return [200, result];
  }
  for (const [route, handle] of Object.entries(routes(github))) {
    const pattern = new RegExp(`^${route.replace(" ", " /api/v3").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`);
    const match = `${method} ${decodeURIComponent(url.pathname)}`.match(pattern);
    if (!match) continue;
    const query = Object.fromEntries(url.searchParams);
    checkRequest(route, query, body);
    const [status, fields, more] = handle({ ...match.groups, ...query, ...body });
    const [page, link] = paged(fields, url);
    return [status, replyOf(route, status, page), { ...more, ...link }];
  }
  throw new Error("the stand-in has no such route");
}

function paged(all, url) {
  if (!Array.isArray(all)) return [all];
  const [page, size] = [Number(url.searchParams.get("page") ?? 1), Number(url.searchParams.get("per_page") ?? 30)];
  url.searchParams.set("page", `${page + 1}`);
  return [all.slice((page - 1) * size, page * size), all.length > page * size && { link: `<${url}>; rel="next"` }];
}
