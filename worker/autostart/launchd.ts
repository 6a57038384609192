import { homedir } from "node:os";
import path from "node:path";
import type { LoginJob, ServiceManager } from "./login-job.ts";

export const launchd: ServiceManager = {
  file: (name) => path.join(homedir(), "Library/LaunchAgents", `${name}.plist`),
  render,
  // launchd reads the folder at each login. Loading the agent now would also run it now.
  enable: () => {},
  disable: () => {},
  withoutLogin: "To resume with nobody there, turn on automatic login in System Settings, under Users & Groups.",
};

function render({ name, command, environment }: LoginJob): string {
  const variables = Object.entries(environment).map(([key, value]) => `<key>${key}</key>${text(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${text(name)}
  <key>ProgramArguments</key><array>${command.map(text).join("")}</array>
  <key>EnvironmentVariables</key><dict>${variables.join("")}</dict>
  <key>RunAtLoad</key><true/>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
}

function text(value: string): string {
  return `<string>${value.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;
}
