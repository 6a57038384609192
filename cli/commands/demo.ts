import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { git } from "../../activities/git/git.ts";
import { defaultRule } from "../../activities/sources/ledger/default-rule.ts";
import { wallProblems } from "../../activities/wall/proof.ts";
import { built } from "../../worker/host.ts";
import { moduleOf, recordOf, SAMPLE_ISSUES } from "../demo/sample.ts";
import { managedBinary } from "../run/host.ts";
import { drain } from "./drain.ts";

const INTRODUCTION = `This is a real drain of a small sample repository. Only the agent is scripted: it calls no model and needs no login.
You will see a review send a fix back, a usage limit waited out, a hung agent killed, and a decision handed back.
`;

export async function demo(): Promise<void> {
  console.error(INTRODUCTION);
  const ABCD_TEMPORAL_BIN = await managedBinary();
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "abcd-demo-")));
  const root = path.join(folder, "shop");
  try {
    writeSample(folder, (await wallProblems([])).length === 0);
    // None of the person's settings, logins or servers takes part.
    for (const name of Object.keys(process.env))
      if (/^(TEMPORAL|GIT|XDG|CLAUDE|ANTHROPIC)_/.test(name)) delete process.env[name];
    const PATH = [path.join(folder, "bin"), path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
    Object.assign(process.env, {
      PATH,
      HOME: path.join(folder, "home"),
      ABCD_HOME: path.join(folder, "state"),
      ABCD_TEMPORAL_BIN,
    });
    for (const args of [["init"], ["add", "--all"], ["commit", "--message", "Open the shop"]]) await git(root, args);
    process.chdir(root);
    await drain({ drive: true, yes: true, until: "10m" });
    console.log(`\n$ git log --oneline\n${await git(root, ["log", "--oneline"])}`);
    console.log("\nThe sample is now removed. In a repository of your own, begin with: abcd init");
  } finally {
    process.chdir(tmpdir());
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

function writeSample(folder: string, sandbox: boolean): void {
  const write = (file: string, text: string, mode?: number): void => {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), text, { mode });
  };
  const agent = built("scripted-agent.js").replaceAll("'", `'\\''`);
  write("bin/claude", `#!/bin/sh\nexec node '${agent}' "$@"\n`, 0o755);
  write("home/.gitconfig", "[user]\nname = abcd demo\nemail = demo@example.invalid\n[init]\ndefaultBranch = main\n");
  write("home/.config/abcd/drain.json", JSON.stringify({ sandbox, keepAwake: false }));
  write("shop/.abcd/drain.json", JSON.stringify({ check: "node --test", deadlines: { implementer: "8s" } }));
  const rule = defaultRule();
  write(`shop/${rule.path}`, rule.text);
  for (const [id, issue] of Object.entries(SAMPLE_ISSUES)) {
    write(`shop/${issue.name}.mjs`, moduleOf(issue.name, issue.faulty));
    write(`shop/.abcd/work/issues/open/${id}-${issue.name}.md`, recordOf(id, issue));
  }
}
