import { execa } from "execa";
import { oneLine } from "../text.ts";
import type { Environment } from "./agent.ts";

interface Answer {
  installed: boolean;
  ok: boolean;
  stdout: string;
  /** One line of what it said, for a message. */
  said: string;
}

/** Puts a short question to an agent CLI. It runs outside the repository, whose settings are not to be read. */
export async function ask(cli: string, args: string[], env: Environment): Promise<Answer> {
  const { code, failed, stdout, stderr, shortMessage } = await execa(cli, args, {
    cwd: "/",
    env,
    extendEnv: false,
    stdin: "ignore",
    timeout: 30_000,
    reject: false,
  });
  const said = oneLine(stderr?.replace(/^WARNING: .*\n?/gm, "") || stdout || shortMessage || "nothing");
  return { installed: code !== "ENOENT", ok: !failed, stdout, said };
}
