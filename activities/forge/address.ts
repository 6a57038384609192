import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { tryGit } from "../git/git.ts";

export interface Address {
  host: string;
  owner: string;
  repo: string;
}

/** The repository that origin's `url` names, seen through git's `insteadOf` and ssh's host aliases where need be. */
export async function findAddress(root: string, url: string): Promise<Address | undefined> {
  const written = parseAddress(url);
  if (!written || isGitHub(written.host)) return written;
  const expanded = (await tryGit(root, ["remote", "get-url", "origin"])).stdout;
  const address = parseAddress(expanded) ?? written;
  if (isGitHub(address.host) || /^https?:/i.test(expanded)) return address;
  const { stdout } = await promisify(execFile)("ssh", ["-G", "--", address.host], { timeout: 5000 }).catch(() => ({
    stdout: "",
  }));
  const host = canonical(stdout.match(/^hostname (.+)$/m)?.[1] ?? "");
  return isGitHub(host) ? { ...address, host } : address;
}

export function parseAddress(remote: string): Address | undefined {
  const written = remote.trim();
  const url = URL.parse(written.includes("://") ? written : written.replace(/^([^/:]+):\/?/, "ssh://$1/"));
  const [, owner, repo] = url?.pathname.match(/^\/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/*$/) ?? [];
  if (!url?.hostname || !owner || !repo) return undefined;
  // Only the web's port is also the API's.
  return { host: canonical(url.protocol === "https:" ? url.host : url.hostname), owner, repo };
}

export const isGitHub = (host: string): boolean => isCloud(host) || isNamed(host);

export const isCloud = (host: string): boolean => host === "github.com" || host.endsWith(".ghe.com");

/** GITHUB_API_URL counts only on the remote's own host, or on this machine for a host that the person named. */
export function apiOf(host: string): string {
  const asked = URL.parse(process.env.GITHUB_API_URL ?? "");
  const own = asked?.protocol === "https:" && [host, `api.${host}`].includes(asked.host);
  const local = asked && ["localhost", "127.0.0.1", "[::1]"].includes(asked.hostname) && isNamed(host);
  if (own || local) return asked.href.replace(/\/+$/, "");
  return isCloud(host) ? `https://api.${host}` : `https://${host}/api/v3`;
}

function isNamed(host: string): boolean {
  const { GH_HOST, GITHUB_SERVER_URL } = process.env;
  return [GH_HOST, GITHUB_SERVER_URL].some((name) => name && canonical(name.replace(/^\w+:\/\/|\/+$/g, "")) === host);
}

const canonical = (host: string): string => host.toLowerCase().replace(/^(www|ssh)\.(?=github\.com$)/, "");
