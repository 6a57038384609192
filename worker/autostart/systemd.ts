import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import path from "node:path";
import { Refusal } from "../../activities/refusal.ts";
import type { LoginJob, ServiceManager } from "./login-job.ts";

export const systemd: ServiceManager = {
  file: (name) => path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), ".config"), "systemd/user", unit(name)),
  render,
  enable(name: string): void {
    const failure = systemctl("daemon-reload") ?? systemctl("enable", unit(name));
    if (failure === undefined) return;
    throw new Refusal(
      `Autostart needs a systemd user session, and none could be used here (${failure}).`,
      "After a reboot, type: abcd resume --all",
      "Or have cron or your init system run that command at boot, with the same PATH and ABCD_HOME.",
    );
  },
  // Where this fails, removing the file is enough.
  disable: (name) => void systemctl("disable", unit(name)),
  withoutLogin: "To resume at boot, before anyone logs in: loginctl enable-linger",
};

function render({ command, environment }: LoginJob): string {
  return [
    "[Unit]",
    "Description=Resume interrupted abcd drains",
    "",
    "[Service]",
    "Type=oneshot",
    "# The command returns at once, and the runs that it starts must outlive it.",
    "RemainAfterExit=yes",
    "KillMode=process",
    ...Object.entries(environment).map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`),
    // The colon keeps systemd from expanding a $ in a path.
    `ExecStart=:${command.map(quote).join(" ")}`,
    "",
    "[Install]",
    "WantedBy=default.target",
    "",
  ].join("\n");
}

/** systemd reads the same escapes as JSON, and takes % for the start of a specifier. */
function quote(word: string): string {
  return JSON.stringify(word).replaceAll("%", "%%");
}

function unit(name: string): string {
  return `${name}.service`;
}

/** Returns why it failed, if it did. */
function systemctl(...args: string[]): string | undefined {
  const { status, stderr, error } = spawnSync("systemctl", ["--user", ...args], { encoding: "utf8", timeout: 30_000 });
  if (error) return "systemctl could not be run";
  return status === 0 ? undefined : stderr.trim().split("\n")[0] || `systemctl ${args[0]} failed`;
}
