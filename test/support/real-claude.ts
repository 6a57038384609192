import { createRequire } from "node:module";
import { delimiter, dirname } from "node:path";
import type { ModelApi } from "./model-api.ts";

/** The dev dependency's install script may not have run, so the binary is taken from its platform package. */
const FOLDER = dirname(
  createRequire(import.meta.url).resolve(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/package.json`),
);

export const MADE_UP_TOKEN = "made-up-subscription-token";

/** A whole environment in which `claude` is the real binary and can reach nothing but the stand-in. */
export function realClaudeEnvironment(api: ModelApi, home: string): Record<string, string> {
  return {
    PATH: [FOLDER, process.env.PATH].join(delimiter),
    HOME: home,
    CLAUDE_CODE_TMPDIR: home,
    CLAUDE_CODE_OAUTH_TOKEN: MADE_UP_TOKEN,
    ANTHROPIC_BASE_URL: api.url,
    HTTPS_PROXY: api.url,
    NO_PROXY: "127.0.0.1,localhost",
  };
}
