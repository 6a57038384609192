import path from "node:path";
import * as z from "zod";
import { readJson, writeJson } from "../../run/files.ts";
import type { Environment } from "../agent.ts";
import { ask } from "../ask.ts";
import { parseJson } from "../json-line.ts";
import { text } from "../lenient.ts";
import { flagsFor } from "./config.ts";

const Identity = z.object({ model: text, version: text });
const Catalog = z.object({ models: z.array(z.object({ slug: z.string(), priority: z.number(), visibility: text })) });

/** The stream names neither model nor version, so both are settled first and kept beside it. Gives the model. */
export async function settleIdentity(
  folder: string,
  named: string | undefined,
  environment: Environment,
): Promise<string | undefined> {
  const [model, { stdout }] = await Promise.all([
    named ?? defaultModel(environment),
    ask("codex", ["--version"], environment),
  ]);
  writeJson(fileIn(folder), { model, version: /\d[\w.-]*/.exec(stdout)?.[0] });
  return model;
}

export function identityOf(folder: string): z.infer<typeof Identity> {
  return readJson(fileIn(folder), Identity) ?? {};
}

function fileIn(folder: string): string {
  return path.join(folder, "identity.json");
}

/** The first that the account's catalogue lists, which is Codex's own choice. */
async function defaultModel(environment: Environment): Promise<string | undefined> {
  const { stdout } = await ask("codex", ["debug", "models", ...flagsFor({ model_provider: "openai" })], environment);
  const listed = Catalog.safeParse(parseJson(stdout)).data?.models.filter(({ visibility }) => visibility === "list");
  return listed?.sort((a, b) => a.priority - b.priority)[0]?.slug;
}
