import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { launchEnvironment } from "../launches/environment.ts";
import { oneLine } from "../text.ts";
import { writeGate } from "./gate.ts";
import { localServices } from "./network.ts";

const INSTALL = "Install bubblewrap and socat, for example: sudo apt install bubblewrap socat";
const NAMESPACES = "bubblewrap needs user namespaces, which a container or AppArmor may forbid: see docs/security.md";

/** What keeps the wall from holding on this machine, found by trying it on decoys. */
export async function wallProblems(network: string[]): Promise<string[]> {
  const wide = localServices(network).find(({ port }) => !port);
  if (wide) {
    const cause = `"network" names ${wide.host} with no port, which would open the Temporal server to agents.`;
    return [`${cause}\n  Name the service's port, such as localhost:5432`];
  }
  const failure = await tryWall();
  if (!failure) return [];
  const mends = process.platform === "linux" ? [/not installed|not found/.test(failure) ? INSTALL : NAMESPACES] : [];
  const lines = [`Agents cannot be confined here: ${failure}`, ...mends, "Or go without: abcd drain --no-sandbox"];
  return [lines.join("\n  ")];
}

async function tryWall(): Promise<string | undefined> {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "abcd-proof-")));
  const [hidden, inside] = [path.join(folder, "hidden"), path.join(folder, "hidden", "inside")];
  const server = createServer((socket) => socket.destroy());
  try {
    mkdirSync(inside, { recursive: true });
    writeFileSync(path.join(hidden, "decoy"), "decoy");
    await once(server.listen(0, "127.0.0.1"), "listening");
    const env = launchEnvironment(process.env, []);
    const gate = writeGate(folder, {
      ...{ writable: [inside], hidden: [hidden], readable: [], network: [], passed: Object.keys(env) },
      env: { PATH: env.PATH ?? "" },
      shell: "bash",
    });
    const attempts = [
      "cat ../decoy && echo 'a hidden file was read'",
      "echo >../../outside",
      `: </dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port} && echo 'a local server was reached'`,
    ];
    const said = await new Promise<string>((resolve) => {
      const script = `{ ${attempts.join("; ")}; } 2>/dev/null; echo >ran`;
      execFile("/bin/sh", [gate, script], { cwd: inside, env, timeout: 60_000 }, (_, out, err) => resolve(out + err));
    });
    if (existsSync(path.join(folder, "outside"))) return "a file was written outside the wall";
    const held = existsSync(path.join(inside, "ran")) && !/was (read|reached)/.test(said);
    return held ? undefined : oneLine(said.replace(/^abcd: [^:]*:/, "")) || "a confined command did not run";
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
