// A program: runs one shell command inside a wall. It holds the command's proxy, so a launch needs no worker.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import path from "node:path";
import { SandboxManager, type SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { COPY, Confinement, FURNISH_HOME, quoted } from "./gate.ts";
import { isOutsideName, REFUSED, relayLines } from "./network.ts";

const LINUX = process.platform === "linux";
const VENDOR = path.join(createRequire(import.meta.url).resolve("@anthropic-ai/sandbox-runtime"), "../../vendor");

const [file = "", command = ""] = process.argv.slice(2);
const wall = Confinement.parse(JSON.parse(readFileSync(file, "utf8")));
const cwd = process.cwd();
const refused = new Set<string>();
// The runtime leaves placeholder files where it is started, if that is writable. A socket's path must be short.
const sockets = realpathSync(mkdtempSync("/tmp/abcd-wall-"));
process.chdir(sockets);
process.on("exit", () => rmSync(sockets, { recursive: true, force: true }));
// An agent CLI adds what the person's ~/.bashrc and its own settings export, which may be any token.
for (const name of Object.keys(process.env)) {
  if (!wall.passed.includes(name) && !name.startsWith("ABCD_")) delete process.env[name];
}
// Out here, no program may be found in a folder that a lane can write.
Object.assign(process.env, { TMPDIR: sockets, PATH: wall.env.PATH });

try {
  process.exitCode = await confine();
} catch (error) {
  console.error(`abcd: the sandbox could not be set up: ${(error as Error).message}`);
  process.exitCode = 126;
}
await SandboxManager.reset();
process.exit();

async function confine(): Promise<number> {
  await SandboxManager.initialize(configuration(), async ({ host, port }) => {
    if (wall.sharesCacheWith && isOutsideName(host)) return true;
    refused.add(`${host}:${port}`);
    return false;
  });
  const env = { ...wall.env, NO_PROXY: "localhost,127.0.0.1,::1", no_proxy: "localhost,127.0.0.1,::1" };
  const code = await run([
    ...(LINUX ? relayLines(wall.network, SandboxManager.getProxyAuthToken()) : []),
    ...Object.entries(env).map(([name, value]) => `export ${name}=${quoted(value)}`),
    FURNISH_HOME,
    `cd ${quoted(cwd)} || exit`,
    'set -- "$ABCD_COMMAND"; unset ABCD_COMMAND',
    `exec ${quoted(wall.shell)} -c "$1"`,
  ]);
  if (code !== 0) for (const place of [...refused].slice(0, 5)) console.error(`${REFUSED} ${place}`);
  else if (wall.sharesCacheWith) await shareCache(realpathSync(wall.env.HOME ?? ""), wall.sharesCacheWith);
  return code;
}

/** Inside a wall too, since a lane may have left links in its cache. What fails to be copied is only missed. */
async function shareCache(from: string, to: string): Promise<void> {
  const filesystem = { ...configuration().filesystem, allowWrite: [to], allowRead: [from, sockets, VENDOR] };
  await run([`PATH=/usr/bin:/bin:$PATH ${COPY} ${quoted(`${from}/.`)} ${quoted(to)} 2>/dev/null`], { filesystem });
}

async function run(lines: string[], custom?: Partial<SandboxRuntimeConfig>): Promise<number> {
  const wrapped = await SandboxManager.wrapWithSandbox(lines.join("\n"), "bash", custom);
  const env = { ...process.env, ABCD_COMMAND: command };
  const child = spawn("/bin/sh", ["-c", LINUX ? `exec ${wrapped}` : wrapped], { env, stdio: "inherit" });
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.once(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

function configuration(): SandboxRuntimeConfig {
  const links = wall.writable.slice(0, 1).map((worktree) => path.join(worktree, ".git"));
  return {
    network: { allowedDomains: wall.network, deniedDomains: [] },
    filesystem: {
      denyRead: wall.hidden,
      allowRead: [...wall.readable, sockets, VENDOR],
      allowWrite: wall.writable,
      // The runtime would let every command write in /tmp/claude.
      denyWrite: [...links, "/tmp/claude"].filter((place) => existsSync(place)),
    },
    // It would search only the empty folder of the sockets.
    ripgrep: { command: "/usr/bin/true" },
  };
}
