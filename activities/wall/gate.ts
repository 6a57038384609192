import { writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { makePrivateFolder } from "../run/home.ts";

const paths = z.array(z.string());

/** A wall as `confine.ts` is given it. */
export const Confinement = z.object({
  writable: paths,
  hidden: paths,
  readable: paths,
  network: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  /** The names that a command keeps of the gate's own environment, besides abcd's. */
  passed: z.array(z.string()),
  shell: z.string(),
  /** For `setup` on the target's own tree: any outside host may be reached, and the cache is then copied here. */
  sharesCacheWith: z.string().optional(),
});
export type Confinement = z.infer<typeof Confinement>;

export const confinementFile = (folder: string): string => path.join(folder, "wall.json");

/** Writes a program into a launch's folder that runs its one argument, a shell command, inside the wall. */
export function writeGate(folder: string, confinement: Confinement): string {
  const [file, gate] = [confinementFile(makePrivateFolder(folder)), path.join(folder, "gate")];
  const argv = [process.execPath, fileURLToPath(new URL("confine.js", import.meta.url)), file];
  writeFileSync(file, JSON.stringify(confinement), { mode: 0o600 });
  writeFileSync(gate, `#!/bin/sh\nexec ${argv.map(quoted).join(" ")} "$@"\n`, { mode: 0o700 });
  return gate;
}

export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

export const COPY = process.platform === "linux" ? "cp -Rpfu" : "cp -Rpf";

/** A line of shell, run inside the wall, that gives a confined home the person's registry settings. */
export const FURNISH_HOME = `[ -z "$ABCD_TOOL_SETTINGS" ] || ${COPY} "$ABCD_TOOL_SETTINGS/." "$HOME" 2>/dev/null`;
