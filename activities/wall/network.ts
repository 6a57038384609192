import { isIP } from "node:net";

/** How a refusal is written to a command's output, where the agent and `hint.ts` read it. */
export const REFUSED = "abcd: the sandbox refused a connection to";

/** The entries of `network` that name this machine. */
export function localServices(network: string[]): { host: string; port: number | undefined }[] {
  return network.flatMap((entry) => {
    const [, host, port] = entry.match(/^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])(?::(\d+))?$/i) ?? [];
    return host ? { host: host.toLowerCase(), port: port ? Number(port) : undefined } : [];
  });
}

/** The sandbox runtime refuses a name that resolves to this machine, but trusts a bare address and `localhost`. */
export function isOutsideName(host: string): boolean {
  if (!URL.canParse(`http://${host}`)) return false;
  const name = new URL(`http://${host}`).hostname.replace(/\.+$/, "");
  return !isIP(name) && !name.startsWith("[") && !/(^|\.)localhost$/.test(name);
}

/**
 * On Linux a confined command has a loopback of its own. These lines of shell make each named service appear on it,
 * by way of the runtime's proxy, and wait until all of them listen.
 */
export function relayLines(network: string[], proxyToken: string | undefined): string[] {
  const services = localServices(network).flatMap(({ host, port }) => (port ? { host, port } : []));
  const relays = services.map(({ host, port }) => {
    const listen = host.startsWith("[") ? "TCP6-LISTEN" : "TCP4-LISTEN";
    const proxy = `PROXY:127.0.0.1:${host}:${port},proxyport=${PROXY_PORT},proxyauth=srt:${proxyToken}`;
    return `(socat ${listen}:${port},fork,reuseaddr,backlog=128 '${proxy}' </dev/null >/dev/null 2>&1 &)`;
  });
  const waits = [PROXY_PORT, ...services.map(({ port }) => port)].map((port) => {
    const listening = `:${port.toString(16).toUpperCase().padStart(4, "0")} 0*:0000 0A`;
    return `for _ in {1..300}; do grep -qs '${listening}' /proc/net/tcp{,6} && break; sleep 0.01; done`;
  });
  return [...relays, ...waits];
}

/** Where the runtime's proxy listens inside the wall. */
const PROXY_PORT = 3128;
