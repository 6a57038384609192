import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { launchd } from "../../worker/autostart/launchd.ts";
import { findProgram } from "../../worker/find-program.ts";
import { bundleScript, scratchFolder, writeProgram } from "../support/scripts.ts";

function machine(systemctl = 'echo "$@" >> "$HOME/calls"') {
  const root = scratchFolder();
  const home = path.join(root, 'my "100%h" $HOME');
  const bin = path.join(home, "bin");
  if (systemctl) writeProgram(path.join(bin, "systemctl"), systemctl);
  const source = `import { autostart } from "./cli/commands/autostart.ts";
    import { autostartIsOn } from "./worker/autostart/autostart.ts";
    await autostart(process.argv[2]).catch((error) => console.log(error.message));
    console.log("is on:", autostartIsOn());`;
  const entry = bundleScript(source, home);
  const env = { HOME: home, PATH: bin, ABCD_HOME: path.join(home, "state"), GH_TOKEN: "made-up" };
  const folder = path.join(home, ".config/systemd/user");
  return {
    root,
    autostart: (state, more) =>
      spawnSync(process.execPath, [entry, state], { env: { ...env, ...more }, encoding: "utf8" }).stdout,
    units: () => (existsSync(folder) ? readdirSync(folder) : []).map((name) => path.join(folder, name)),
    calls: () => readFileSync(path.join(home, "calls"), "utf8"),
  };
}

describe.runIf(process.platform === "linux")("with systemd", () => {
  test("on enables a unit that stores PATH and ABCD_HOME and no secret, and off removes it", () => {
    const { root, autostart, units, calls } = machine();
    expect(autostart("on")).toMatch(/loginctl enable-linger\nis on: true/);
    const [file] = units();
    const lines = readFileSync(file, "utf8").split("\n");
    const home = `${root}/my \\"100%%h\\" $HOME`;
    expect(lines.filter((line) => /^(Environment|ExecStart|KillMode)/.test(line))).toEqual([
      "KillMode=process",
      `Environment="PATH=${home}/bin"`,
      `Environment="ABCD_HOME=${home}/state"`,
      `ExecStart=:"${process.execPath}" "${home}/script.mjs" "resume" "--all"`,
    ]);
    expect(autostart("off")).toContain("is on: false");
    expect(autostart("off")).toContain("Autostart is off");
    const unit = path.basename(file);
    expect(calls()).toBe(`--user daemon-reload\n--user enable ${unit}\n--user disable ${unit}\n`);
  });

  test.runIf(findProgram("systemd-analyze"))("systemd-analyze verifies the unit", () => {
    const { root, autostart, units } = machine();
    autostart("on");
    const env = { PATH: process.env.PATH, HOME: root, XDG_RUNTIME_DIR: root };
    const { status, stderr } = spawnSync("systemd-analyze", ["--user", "verify", ...units()], {
      env,
      encoding: "utf8",
    });
    expect(stderr).not.toContain("abcd-resume");
    expect(status).toBe(0);
  });

  test("each home has its own unit", () => {
    const { root, autostart, units } = machine();
    for (const more of [{}, {}, { ABCD_HOME: root }]) autostart("on", more);
    expect(units()).toHaveLength(2);
  });

  test.each(["", "echo 'Failed to connect to bus' >&2; exit 1"])("a missing session is explained (%j)", (systemctl) => {
    const { autostart, units } = machine(systemctl);
    expect(autostart("on")).toMatch(/needs a systemd user session.*abcd resume --all.*is on: false/s);
    expect(units()).toEqual([]);
  });
});

test("a launchd agent keeps paths as text and lets runs outlive it", () => {
  const plist = launchd.render({ name: "job", command: ["/a & <b>/node"], environment: { PATH: "/$x %y" } });
  expect(plist).toContain("<array><string>/a &#38; &#60;b&#62;/node</string></array>");
  expect(plist).toContain("<key>PATH</key><string>/$x %y</string>");
  expect(plist).toContain("<key>AbandonProcessGroup</key><true/>");
});
