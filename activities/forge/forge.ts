import * as z from "zod";
import { tryGit } from "../git/git.ts";
import { missingVariablesObstacle, Obstacle } from "../obstacle.ts";
import type { Settings } from "../settings/schema.ts";
import { type Address, apiOf, findAddress, isGitHub } from "./address.ts";
import type { Client } from "./client.ts";
import { FORGE_VARIABLES, tokenFor } from "./token.ts";
import { ForgeTrouble } from "./trouble.ts";

type Parameters = Record<string, unknown>;
type Connection = Address & { client: Client };

export const needsForge = ({ land, source }: Settings): boolean => land !== "merge" || source === "github";

/**
 * The GitHub repository that origin names. Cheap to make: nothing is loaded or asked until its first request. A path
 * is from the repository's own, unless it begins with a slash. Every failure is an `Obstacle`.
 */
export class Forge {
  readonly #root: string;
  readonly #variables: string[];
  #connection: Promise<Connection> | undefined;

  /** `variables` are those that the run began with. */
  constructor(root: string, variables: string[] = []) {
    this.#root = root;
    this.#variables = variables;
  }

  async address(): Promise<Address> {
    const { host, owner, repo } = await this.#connect();
    return { host, owner, repo };
  }

  async get<T>(path: string, schema: z.ZodType<T>, parameters: Parameters = {}): Promise<T> {
    return parse(schema, (await this.send("GET", path, parameters)).data);
  }

  async list<T>(path: string, item: z.ZodType<T>, parameters: Parameters = {}): Promise<T[]> {
    const all = await this.#ask((to) => to.client.paginate(`GET ${urlOf(to, path)}`, { ...parameters, per_page: 100 }));
    return parse(z.array(item), all);
  }

  /** A write whose answer was lost may have happened, so it is never sent again unseen. */
  send(method: string, path: string, parameters: Parameters = {}): ReturnType<Client["request"]> {
    const once = method === "GET" ? {} : { request: { retries: 0 } };
    return this.#ask((to) => to.client.request(`${method} ${urlOf(to, path)}`, { ...once, ...parameters }));
  }

  async graphql<T>(query: string, schema: z.ZodType<T>, variables: Parameters): Promise<T> {
    return parse(schema, await this.#ask(({ client }) => client.graphql(query, variables)));
  }

  async #ask<T>(request: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await this.#connect();
    try {
      return await request(connection);
    } catch (error) {
      const trouble = new ForgeTrouble(error);
      // The person may log in again meanwhile.
      if (trouble.status === 401) this.#connection = undefined;
      throw trouble;
    }
  }

  #connect(): Promise<Connection> {
    this.#connection ??= connect(this.#root, this.#variables).catch((error) => {
      this.#connection = undefined;
      throw error;
    });
    return this.#connection;
  }
}

async function connect(root: string, variables: string[]): Promise<Connection> {
  const missing = variables.filter((name) => FORGE_VARIABLES.includes(name) && !process.env[name]);
  if (missing.length > 0) throw missingVariablesObstacle(missing);
  const address = await findAddress(root, (await tryGit(root, ["config", "remote.origin.url"])).stdout);
  if (!address) throw new Obstacle("account", "origin's address names no repository on GitHub; see: git remote -v");
  const { host } = address;
  const token = await tokenFor(host);
  if (!token) {
    const set = isGitHub(host) ? "set GH_TOKEN" : `if it is GitHub Enterprise, set GH_HOST=${host} and GH_TOKEN`;
    throw new Obstacle("account", `there is no GitHub token for ${host}; ${set}, or type: gh auth login -h ${host}`);
  }
  const { createClient } = await import("./client.ts");
  return { ...address, client: createClient(apiOf(host), token) };
}

const urlOf = ({ owner, repo }: Address, path: string): string =>
  path.startsWith("/") ? path : `/repos/${owner}/${repo}${path && "/"}${path}`;

function parse<T>(schema: z.ZodType<T>, answer: unknown): T {
  const { data, error } = schema.safeParse(answer);
  if (error) throw new Obstacle("outage", `GitHub's answer cannot be read: ${z.prettifyError(error)}`);
  return data;
}
