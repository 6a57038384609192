import { execa } from "execa";
import { tryGit } from "../activities/git/git.ts";
import { atTerminal, confirm } from "./ask.ts";

/** Commits `paths` and nothing else if the person says so; otherwise says how. Neither argument needs shell quoting. */
export async function offerCommit(root: string, paths: string[], subject: string): Promise<void> {
  const committed = atTerminal() && (await confirm("Commit now?")) && (await commit(root, paths, subject));
  const hasOrigin = (await tryGit(root, ["remote", "get-url", "origin"])).code === 0;
  const fromTop = paths.map((path) => (process.cwd() === root ? path : `:/${path}`)).join(" ");
  const steps = [
    ...(committed ? [] : [`git add ${fromTop}`, `git commit -m "${subject}"`]),
    ...(hasOrigin ? ["git push"] : []),
  ];
  if (steps.length > 0) console.error(`A drain reads only what is on the target. Publish it:\n  ${steps.join(" && ")}`);
}

/** This is the person's own commit, so their hooks and signing apply. */
async function commit(root: string, paths: string[], subject: string): Promise<boolean> {
  const git = execa({ cwd: root, stdio: ["inherit", 2, 2], reject: false });
  if ((await git("git", ["add", "--", ...paths])).failed) return false;
  return !(await git("git", ["commit", "--only", "-m", subject, "--", ...paths])).failed;
}
