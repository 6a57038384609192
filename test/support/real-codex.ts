import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { callTool, type ModelApi, type Reply } from "./model-api.ts";

const FOLDER = path.join(import.meta.dirname, "../../node_modules/.bin");
const PATH = [FOLDER, process.env.PATH].join(path.delimiter);

/** Asked of Codex alone, so that a fault in the adapter fails a test and does not skip it. */
export const codexCannotConfine = ((HOME) => {
  const { status } = spawnSync("codex", ["sandbox", "-P", ":read-only", "--", "true"], {
    cwd: HOME,
    env: { PATH, HOME },
  });
  fs.rmSync(HOME, { recursive: true, force: true });
  return status !== 0;
})(fs.mkdtempSync(path.join(tmpdir(), "abcd-codex-")));

const encoded = (part: object): string => Buffer.from(JSON.stringify(part)).toString("base64url");
const CLAIMS = {
  exp: 4_102_444_800,
  "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "made-up-account" },
};
export const MADE_UP_LOGIN = `${encoded({ alg: "none" })}.${encoded(CLAIMS)}.made-up`;

export const runCommand = (cmd: string): Reply => callTool("exec_command", { cmd, yield_time_ms: 30_000 });
export const addFile = (file: string): Reply =>
  callTool("apply_patch", { patch: `*** Begin Patch\n*** Add File: ${file}\n+text\n*** End Patch\n` });

/**
 * Gives `home` a made-up ChatGPT login, and returns a whole environment in which `codex` is the real binary and can
 * reach nothing but the stand-in. `config` is added to the person's config.toml.
 */
export function realCodexEnvironment(api: ModelApi, home: string, config = ""): Record<string, string> {
  const tokens = {
    id_token: MADE_UP_LOGIN,
    access_token: MADE_UP_LOGIN,
    refresh_token: "made-up",
    account_id: "made-up-account",
  };
  const login = { auth_mode: "chatgpt", tokens, last_refresh: new Date().toISOString() };
  const addresses = `openai_base_url = "${api.url}/v1"\nchatgpt_base_url = "${api.url}/backend-api/"`;
  fs.mkdirSync(`${home}/.codex`, { recursive: true });
  fs.writeFileSync(`${home}/.codex/auth.json`, JSON.stringify(login));
  fs.writeFileSync(`${home}/.codex/config.toml`, `${addresses}\n${config}`);
  return {
    PATH,
    HOME: home,
    HTTPS_PROXY: api.url,
    NO_PROXY: "127.0.0.1,localhost",
  };
}
