import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const CLI = path.join(import.meta.dirname, "../../dist/abcd.js");

const RULE = `---
id: adr-1
status: accepted
drain_categories: [bug, documentation]
drain_severities: [nitpick, minor]
drain_security: handback
drain_remedy: required
---
`;

export const recordPath = (n, status = "open") => `.abcd/work/issues/${status}/iss-${n}-task.md`;

export function record(n, fields = {}) {
  const all = {
    ...{ schema_version: 1, id: `iss-${n}`, slug: "task", severity: "minor", category: "bug" },
    ...{ source: "manual-test", found_during: "a test", remedy: `Write iss-${n}.txt`, ...fields },
  };
  const lines = Object.entries(all).map(([key, value]) => `${key}: ${value}\n`);
  return `---\n${lines.join("")}---\n\nTask ${n} is not done\n`;
}

export async function until(condition, what = String(condition), seconds = 60) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; ) {
    const asked = Date.now();
    const value = await condition();
    if (value) return value;
    // A condition that starts a process must not take a core from what it waits for.
    await sleep(Math.min(30 + 3 * (Date.now() - asked), 700));
  }
  throw new Error(`Still not so after ${seconds} s: ${what}`);
}

export function isRunning(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).includes("Z");
  } catch {
    return false;
  }
}

/** A throwaway home and repository with a scripted `claude`, in which the built CLI is run as a person would run it. */
export class World {
  root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "abcd-world-")));
  env = {
    HOME: `${this.root}/home`,
    ABCD_HOME: `${this.root}/state`,
    ABCD_TEMPORAL_BIN: process.env.ABCD_TEMPORAL_BIN,
    PATH: `${this.root}/bin:${process.env.PATH}`,
    LANG: "C.UTF-8",
    TZ: "UTC",
  };

  /**
   * `issues` makes iss-1 and upward. `plans` are named `<issue>.<role>.<turn>`, `<issue>.<role>`, `<role>.<turn>` or
   * `<role>`, and the most exact one runs (see agent.bash).
   */
  constructor({
    issues = 1,
    origin = false,
    files = {},
    settings = {},
    plans = {},
    folder = "repo",
    branch = "main",
  } = {}) {
    this.repo = `${this.root}/${folder}`;
    this.branch = branch;
    for (const made of ["briefs", "gates"]) fs.mkdirSync(`${this.root}/${made}`);
    this.write("../launches", "");
    this.write(
      "../bin/claude",
      `#!/bin/bash\nWORLD='${this.root}'\nsource '${import.meta.dirname}/agent.bash'\n`,
      0o755,
    );
    this.write(
      "../home/.gitconfig",
      `[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = ${branch}\n`,
    );
    this.setSettings(settings);
    this.setPlans({ implementer: "write; fixed", reviewer: "approve", probe: "result", ...plans });
    this.write(".abcd/drain.json", '{ "check": "true" }\n');
    this.write(".abcd/development/decisions/adrs/1-rule.md", RULE);
    for (let n = 1; n <= issues; n++) this.write(recordPath(n), record(n));
    for (const [file, text] of Object.entries(files)) this.write(file, text);
    this.sh("git init -q && git add -A && git -c gc.auto=0 commit -qm Start");
    this.target = origin ? `${this.root}/origin.git` : this.repo;
    if (origin) {
      this.sh(`git clone -q --bare . '${this.target}' && git remote add origin '${this.target}'`);
      this.sh(`git fetch -q && git remote set-head origin ${branch} && git branch -qu origin/${branch}`);
    }
  }

  /** Paths are from the repository. */
  write(file, text, mode) {
    fs.mkdirSync(path.dirname(path.resolve(this.repo, file)), { recursive: true });
    fs.writeFileSync(path.resolve(this.repo, file), text, { mode });
  }
  read = (file) => fs.readFileSync(path.resolve(this.repo, file), "utf8");
  has = (file) => fs.existsSync(path.resolve(this.repo, file));
  sh = (command, cwd = this.repo) =>
    execFileSync("bash", ["-c", command], { cwd, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();

  setSettings(settings) {
    const quick = { sandbox: false, keepAwake: false, land: "merge", lanes: 1, waits: { first: "1s", cap: "1s" } };
    this.write(
      "../home/.config/abcd/drain.json",
      JSON.stringify({ ...quick, ...settings }).replaceAll("$WORLD", this.root),
    );
  }
  setPlans(plans) {
    for (const [name, plan] of Object.entries(plans)) this.write(`../plans/${name}`, plan);
  }
  /** Lets a plan's `await <gate>` go on. */
  open = (gate) => this.write(`../gates/${gate}`, "");
  opened = (gate) => until(() => this.has(`../gates/${gate}`), `the gate ${gate} is open`);

  /** Another checkout of origin with a home of its own, as options for `abcd`. */
  clone(name) {
    this.sh(`git clone -q '${this.target}' ${name}`, this.root);
    return { cwd: `${this.root}/${name}`, env: { ABCD_HOME: `${this.root}/${name}-state` } };
  }

  /** Resolves to { code, stdout, stderr }; the promise also has the `child`, and the `output` so far. */
  abcd(args, { cwd = this.repo, env = {}, cli = CLI } = {}) {
    const argv = [cli, ...(Array.isArray(args) ? args : args.split(" ").filter(Boolean))];
    const child = spawn(process.execPath, argv, {
      cwd,
      env: { ...this.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const closed = new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
    return Object.assign(closed, { child, output });
  }

  async ok(args, options) {
    const run = await this.abcd(args, options);
    if (run.code !== 0) throw new Error(`abcd ${args} exited ${run.code}:\n${run.stdout}\n${run.stderr}`);
    return run;
  }
  drive = (flags = "", options = {}) => this.ok(`drain --drive --yes ${flags}`, options);
  start = (flags = "", options = {}) => this.ok(`drain --yes ${flags}`, options);
  status = async (options) => JSON.parse((await this.ok("status --json", options)).stdout);
  /** The status, once `condition` holds of it. */
  when = (condition, options) =>
    until(async () => {
      const status = await this.status(options);
      return condition(status) && status;
    }, String(condition));
  ended = (options) => this.when(({ state }) => state === "ended", options);

  launches(role) {
    const all = this.read("../launches").split("\n\t").filter(Boolean);
    return all
      .map((line) => line.split("\t"))
      .filter(([launched]) => !role || launched === role)
      .map(([role, issue, turn, pid, at, cwd, session, resumed]) => {
        const [brief, env] = ["", ".env"].map((end) => this.read(`../briefs/${issue}.${role}.${turn}${end}`));
        return { role, issue, pid: Number(pid), at: at * 1000, cwd, session, resumed, brief, env };
      });
  }

  /** The issues that the target's commits resolve, oldest first; one that landed twice shows twice. */
  landed = () =>
    this.sh(`git log --reverse --format=%B ${this.branch}`, this.target).match(/(?<=^Resolves: ).+/gm) ?? [];
  claim = (issue) =>
    this.sh(
      `git log -1 --format=%B ${this.target === this.repo ? "refs/abcd/reserved" : "abcd-reserved"}/${issue}`,
      this.target,
    );

  /** What was started in this world: it names the world's folder in its command or environment. */
  processes() {
    const listing = execFileSync(
      "ps",
      [process.platform === "linux" ? "axeww" : "-axEww", "-o", "pid=,stat=,command="],
      { encoding: "utf8", maxBuffer: 2 ** 28 },
    );
    return listing
      .split("\n")
      .filter((line) => line.includes(this.root))
      .map((line) => line.match(/^\s*(\d+) +(\S+) +(.*)/))
      .filter((match) => match && !match[2].includes("Z"))
      .map(([, pid, , command]) => ({ pid: Number(pid), command }));
  }

  signal(name, processes = this.processes()) {
    for (const { pid } of processes) {
      try {
        process.kill(pid, name);
      } catch {
        // It has gone by itself.
      }
    }
  }

  /** Ends everything at one instant, as a power cut would. */
  async cutPower() {
    await until(() => {
      const left = this.processes();
      for (const name of ["SIGSTOP", "SIGKILL"]) this.signal(name, left);
      return left.length === 0;
    });
  }

  async destroy() {
    await this.cutPower();
    if (process.env.KEEP_WORLDS) console.error(`Kept ${this.root}`);
    else fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
