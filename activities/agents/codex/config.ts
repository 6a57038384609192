import fs from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import { Obstacle } from "../../obstacle.ts";
import type { Environment } from "../agent.ts";
import { lenient, text } from "../lenient.ts";

type Value = string | number | boolean | undefined | Value[] | Config;
export type Config = { [key: string]: Value };

export function flagsFor(config: Config): string[] {
  return entries(config).flatMap(([key, value]) => ["-c", `${key}=${toml(value)}`]);
}

export function codexHome(environment: Environment): string {
  return path.resolve(environment.CODEX_HOME || path.join(environment.HOME ?? homedir(), ".codex"));
}

const Carried = z.object({
  cli_auth_credentials_store: text,
  forced_chatgpt_workspace_id: lenient(z.union([z.string(), z.array(z.string())])),
  chatgpt_base_url: text,
  openai_base_url: text,
  model: text,
  model_reasoning_effort: text,
});

/**
 * What is taken from the person's config.toml: where their login is, and their model. The rest is left out, since it
 * can hold a key, another provider, MCP servers, or the trust that makes Codex load a repository's own settings.
 */
export function carriedConfig(environment: Environment): z.infer<typeof Carried> {
  const file = path.join(codexHome(environment), "config.toml");
  if (!fs.existsSync(file)) return {};
  try {
    const all = parse(new TextDecoder().decode(fs.readFileSync(file)), { integersAsBigInt: "asNeeded" });
    const elsewhere = (all.model_provider ?? "openai") !== "openai";
    return Carried.parse({ ...all, ...(elsewhere && { model: undefined }) });
  } catch (error) {
    // The lines after the first quote the file, which may hold a key.
    throw new Obstacle("account", `${file} cannot be read: ${(error as Error).message.split("\n")[0]}`);
  }
}

function toml(value: Value): string {
  if (typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(toml).join(",")}]`;
  return `{${entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${toml(inner)}`)}}`;
}

function entries(config: Config): [string, Value][] {
  return Object.entries(config).filter(([, value]) => value !== undefined);
}
