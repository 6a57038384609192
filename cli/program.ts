import { Argument, Command } from "commander";
import manifest from "../package.json" with { type: "json" };

const JSON_FLAG = ["--json", "print JSON"] as const;

/** Every command and flag. A command's code is loaded only when it is typed. */
export function program(): Command {
  const abcd = new Command("abcd")
    .description("Works through a repository's issues with a coding agent, unattended, until the time you set.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, "abcd:")) })
    .showHelpAfterError("  See what it takes: add --help");
  examples(abcd, "abcd demo", "abcd init", "abcd drain --drive --until 'monday 9:00'");
  const command = (name: string, description: string, ...lines: string[]): Command =>
    examples(abcd.command(name).description(description), ...lines);

  command("init", "make this repository drainable", "abcd init")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./commands/init.ts")).init(options));

  command(
    "capture",
    "file an issue",
    'abcd capture "Dates show in UTC" --remedy "Use the local zone" --found-at src/date.js',
  )
    .argument("<text>", "what is wrong; the first line is the title")
    .option("--remedy <text>", "the fix to make")
    .option("--severity <severity>", "nitpick, minor, major or critical", "minor")
    .option("--category <category>", "bug, documentation, tech-debt, ux, …", "bug")
    .option("--found-at <path>", "where it is")
    .option("--blocked-by <issue...>", "issues that must land first")
    .option(...JSON_FLAG)
    .action(async (text, options) => (await import("./commands/capture.ts")).capture(text, options));

  checkFlags(
    command(
      "check",
      "run setup and check on the target, as a run would",
      "abcd check",
      'abcd check --check "npm test"',
    ),
  )
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./commands/check.ts")).check(options));

  const drain = command(
    "drain",
    "start a run, or join the one in progress",
    "abcd drain --dry-run",
    "abcd drain --drive --until 'monday 9:00'",
    "abcd drain --yes --until 3d --lanes 4 --watch",
    'abcd drain --source github --check "npm test"',
  )
    .option("--drive", "stay on screen until the run ends; Ctrl-C stops it")
    .option("--until <when>", "the bound: 8am, 'monday 9:00', 2027-01-05, 36h")
    .option("--watch", "wait for new issues until the bound")
    .option("--max <n>", "open at most this many lanes (8 with no bound)")
    .option("--only <issue...>", "take only these")
    .option("--skip <issue...>", "leave these")
    .option("--dry-run", "show what would be taken and what would refuse the run")
    .option("-y, --yes", "start without asking")
    .option("--json", "print JSON; with --drive, one event a line")
    .option("--agent <name>", "claude or codex")
    .option("--model <name>", "the model, where not the CLI's own")
    .option("--lanes <n>", "how many issues are in work at once, 1 to 32")
    .option("--review", "have a second agent review each fix (the default)")
    .option("--no-review", "land with no review")
    .option("--land <way>", "merge, pr or auto-merge")
    .option("--source <source>", "ledger or github")
    .option("--label <label>", "the label of the GitHub issues to take")
    .option("--billing <billing>", "subscription or api-key");
  checkFlags(drain).action(async (options) => (await import("./commands/drain.ts")).drain(options));

  command("resume", "carry on an interrupted run", "abcd resume --drive", "abcd resume --all")
    .option("--drive", "stay on screen until the run ends")
    .option("--all", "in every checkout")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./commands/resume.ts")).resume(options));

  command("status", "show the run now, or how the last one ended", "abcd status", "abcd status --follow")
    .option("-f, --follow", "the live view; Ctrl-C only leaves it")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./commands/status.ts")).status(options));

  command("logs", "show the run's events, or what one lane's agents did", "abcd logs", "abcd logs iss-7 --follow")
    .argument("[issue]")
    .option("-f, --follow", "go on until the run ends")
    .option("--json", "print one event a line")
    .action(async (issue, options) => (await import("./commands/logs.ts")).logs(issue, options));

  command("report", "sum up the last run", "abcd report", "abcd report --html run.html")
    .option("--html <file>", "write one page with the run's timeline")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./commands/report.ts")).report(options));

  command("ui", "open the run in Temporal's Web UI", "abcd ui")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./commands/ui.ts")).ui(options));

  command("stop", "end the run now, with its lanes saved", "abcd stop", "abcd stop --finish")
    .option("--finish", "let the lanes in work finish first")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./commands/stop.ts")).stop(options));

  command("until", "set or move the bound of the run in progress", "abcd until tomorrow 8am", "abcd until 2h")
    .argument("<when...>")
    .option(...JSON_FLAG)
    .action(async (words, options) => (await import("./commands/until.ts")).until(words, options));

  command("wake", "look again now, rather than when the wait is due", "abcd wake")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./commands/wake.ts")).wake(options));

  command("retry", "lift a hand-back", "abcd retry iss-7", "abcd retry iss-7 --fresh")
    .argument("<issue>")
    .option("--fresh", "drop its saved work too")
    .option(...JSON_FLAG)
    .action(async (issue, options) => (await import("./commands/retry.ts")).retry(issue, options));

  command("autostart", "resume interrupted runs at login", "abcd autostart on")
    .addArgument(new Argument("<state>").choices(["on", "off"]))
    .action(async (state) => (await import("./commands/autostart.ts")).autostart(state));

  command("demo", "drain a small sample repository with a scripted agent", "abcd demo").action(async () =>
    (await import("./commands/demo.ts")).demo(),
  );
  return abcd;
}

function checkFlags(command: Command): Command {
  return command
    .option("--check <command>", "the shell command that must pass")
    .option("--no-check", "run none")
    .option("--setup <command>", "the shell command that readies a worktree")
    .option("--no-setup", "run none")
    .option("--sandbox", "confine agents, setup and check (the default)")
    .option("--no-sandbox", "do not confine them")
    .option("--config <file>", "read settings from this file too");
}

function examples(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
}
