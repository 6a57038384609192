import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { isCloud, isGitHub } from "./address.ts";

const CLOUD = ["GH_TOKEN", "GITHUB_TOKEN"];
const ENTERPRISE = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const HOSTS = ["GH_HOST", "GITHUB_SERVER_URL", "GITHUB_API_URL"];

/** Every variable that says where GitHub is, or holds a token for it. */
export const FORGE_VARIABLES = [...HOSTS, ...CLOUD, ...ENTERPRISE];

/** A variable's token goes only to a host that is known to be GitHub. Any other needs a login of its own in `gh`. */
export async function tokenFor(host: string): Promise<string | undefined> {
  const names = isCloud(host) ? CLOUD : isGitHub(host) ? [...ENTERPRISE, ...CLOUD] : [];
  const token = names.map((name) => process.env[name]?.trim()).find(Boolean);
  if (token) return token;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !FORGE_VARIABLES.includes(name)));
  return promisify(execFile)("gh", ["auth", "token", "--hostname", host], { env, timeout: 20_000 }).then(
    ({ stdout }) => stdout.trim() || undefined,
    () => undefined,
  );
}
