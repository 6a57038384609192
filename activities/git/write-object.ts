import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { tell } from "./dialogue.ts";

export async function writeObject(root: string, type: "commit" | "tree", body: string | Buffer): Promise<string> {
  const file = path.join(tmpdir(), `abcd-object-${randomUUID()}`);
  try {
    writeFileSync(file, body, { mode: 0o600, flag: "wx" });
    const args = ["hash-object", "-w", "-t", type, "--no-filters", "--stdin-paths"];
    return await tell(root, args, `${file}\n`, (answer) => answer.endsWith("\n"));
  } finally {
    rmSync(file, { force: true });
  }
}
