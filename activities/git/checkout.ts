import { execFileSync } from "node:child_process";
import { Refusal } from "../refusal.ts";

export interface Checkout {
  /** The top of the working tree that the command was typed in. */
  root: string;
  /** The git folder that all of the clone's worktrees share. */
  gitDir: string;
}

/** Every command begins here, so this loads no library. */
export function findCheckout(cwd: string = process.cwd()): Checkout {
  try {
    const args = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"];
    const [root = "", gitDir = ""] = execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" }).split("\n");
    return { root, gitDir };
  } catch (error) {
    const { code, stderr } = error as { code?: string; stderr?: string };
    if (code === "ENOENT") throw new Refusal("git is not on PATH.", "Install git 2.38 or later.");
    if (stderr && !stderr.includes("not a git repository")) throw new Refusal(`git cannot open ${cwd}:`, stderr.trim());
    throw new Refusal(`${cwd} is not in a git repository.`, "Go to your project's folder, or make one: git init");
  }
}
