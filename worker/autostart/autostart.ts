import { createHash } from "node:crypto";
import { existsSync, realpathSync, rmSync } from "node:fs";
import path from "node:path";
import { writeWhole } from "../../activities/run/files.ts";
import { abcdHome } from "../../activities/run/home.ts";
import { launchd } from "./launchd.ts";
import type { LoginJob } from "./login-job.ts";
import { systemd } from "./systemd.ts";

const manager = process.platform === "darwin" ? launchd : systemd;

export function autostartIsOn(): boolean {
  return existsSync(manager.file(jobName()));
}

/** `entry` is the CLI's own script. */
export function turnAutostartOn(entry: string): { file: string; withoutLogin: string } {
  const file = manager.file(jobName());
  const wasOn = autostartIsOn();
  writeWhole(file, manager.render(resumeJob(entry)));
  try {
    manager.enable(jobName());
  } catch (error) {
    if (!wasOn) rmSync(file);
    throw error;
  }
  return { file, withoutLogin: manager.withoutLogin };
}

export function turnAutostartOff(): void {
  if (!autostartIsOn()) return;
  manager.disable(jobName());
  rmSync(manager.file(jobName()), { force: true });
}

function resumeJob(entry: string): LoginJob {
  const { PATH = "", ABCD_TEMPORAL_BIN } = process.env;
  const binary = ABCD_TEMPORAL_BIN?.includes("/") ? path.resolve(ABCD_TEMPORAL_BIN) : ABCD_TEMPORAL_BIN;
  return {
    name: jobName(),
    // A version manager's link to the script may not outlast the shell.
    command: [process.execPath, realpathSync(entry), "resume", "--all"],
    environment: { PATH, ABCD_HOME: abcdHome(), ...(binary && { ABCD_TEMPORAL_BIN: binary }) },
  };
}

/** Each home has a job of its own. */
function jobName(): string {
  return `abcd-resume-${createHash("sha256").update(abcdHome()).digest("hex").slice(0, 8)}`;
}
