import { spawnSync } from "node:child_process";
import { chromium } from "playwright-core";
import stringWidth from "string-width";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../worker/find-program.ts";
import { testWorld } from "../support/test-world.ts";
import { CLI, record, recordPath, until } from "../support/world.ts";

const TITLE =
  "日付がUTCで表示される <img src=x onerror=alert(1)> \u001b[31mand a title that goes on well past the edge";
const files = { [recordPath(1)]: record(1).replace("Task 1 is not done", TITLE) };
const browserPath = findProgram("chromium") ?? findProgram("google-chrome");

async function newPage() {
  const args = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath: browserPath, args });
  onTestFinished(() => browser.close());
  return browser.newPage();
}

test("logs and report tell what a finished run did, and what to type next", async () => {
  const world = testWorld({
    issues: 2,
    files,
    settings: { check: "echo 12 tests pass" },
    plans: {
      "iss-1.implementer.1": "speak 'Reading the code'; limited 1",
      "iss-2.implementer": "write; hand_back user-visible 'Which colour?'",
    },
  });
  const { stdout } = await world.drive("--until 1h");
  expect(stdout).not.toContain("\u001b");
  expect((await world.ok("logs --follow")).stdout).toMatch(
    /iss-1 opened[\s\S]*Waiting \(limit\)[\s\S]*iss-1 landed[\s\S]*The run ended/,
  );

  const report = JSON.parse((await world.ok("report --json --html ../run.html")).stdout);
  expect(report).toMatchObject({
    ended: "empty",
    landed: [{ issue: "iss-1", commit: world.sh("git rev-parse HEAD") }],
    handedBack: [{ issue: "iss-2", reason: "Which colour?" }],
    tokens: { input: 50, output: 5 },
  });
  expect(Object.keys(report.time).sort()).toEqual(["check", "implementer", "limit", "probe", "reviewer"]);
  expect(world.sh(report.handedBack[0].next[1])).toContain("+fixed");
  expect((await world.ok("report")).stdout).toMatch(/user-visible: Which colour\?[\s\S]*\$ abcd retry iss-2/);
  expect(world.read("../run.html")).toMatch(/class="limit" style[\s\S]*日付がUTCで表示される &#60;img/);
  expect(world.read("../run.html")).not.toMatch(/<img|<script|https?:/);

  await world.drive();
  expect((await world.ok("logs iss-1")).stdout).toMatch(
    /implementer starts\n +Reading the code[\s\S]*12 tests pass[\s\S]*reviewer ends/,
  );
});

test.skipIf(!findProgram("tmux"))(
  "the live view fits its terminal through a resize, and Ctrl-C only leaves it",
  async () => {
    const world = testWorld({
      issues: 2,
      files,
      settings: { lanes: 2 },
      plans: {
        "iss-1.implementer":
          "speak 'とても長い説明がここに入ります。さらに続きます。さらに続きます。'; open spoke; hang",
        "iss-2.implementer": "await spoke; limited 3000",
      },
    });
    const tmux = (...args) =>
      spawnSync("tmux", ["-u", "-S", `${world.root}/tmux`, ...args], { env: world.env, encoding: "utf8" }).stdout;
    const screen = (wanted) =>
      until(() => tmux("capture-pane", "-p").match(wanted)?.input, `the screen shows ${wanted}`);
    await world.start("--until 1d");
    tmux(
      "new-session",
      "-d",
      "-x",
      "80",
      "-y",
      "24",
      "-c",
      world.repo,
      `'${process.execPath}' '${CLI}' status --follow; echo Left; cat`,
    );

    expect(await screen(/next look in \d+m[\s\S]*waits for the account/)).toMatch(
      /0 landed · 0 handed back · 2 in work[\s\S]*implement \d+s \/ 3h +とても/,
    );
    tmux("resize-window", "-x", "40", "-y", "24");
    const narrow = await screen(/0 landed · 0 \w+…\n/);
    expect(narrow.match(/repo → main/g)).toHaveLength(1);
    expect(
      Math.max(
        ...narrow
          .slice(narrow.indexOf("repo → main"))
          .split("\n")
          .map((line) => stringWidth(line)),
      ),
    ).toBeLessThanOrEqual(40);
    tmux("send-keys", "C-c");
    await until(
      () =>
        !world
          .processes()
          .some(
            ({ command }) =>
              command.includes("node") && command.includes("status --follow") && !command.includes("tmux"),
          ),
    );
    expect((await world.status()).state).toBe("working");
  },
);

test.skipIf(!browserPath)(
  "Temporal's Web UI shows a limit's wait and its probe, during the run and after it",
  async () => {
    const world = testWorld({ plans: { "implementer.1": "limited 1", probe: "limited 3000" } });
    await world.start("--until 1d");
    await world.when(({ waits }) => Date.parse(waits[0]?.resetsAt) > Date.now() + 60_000);
    const page = await newPage();
    await page.goto((await world.ok("ui")).stdout.trim());
    await page.getByText("User Metadata").click();
    await page
      .frameLocator("iframe")
      .last()
      .getByText(/limit since.*next look/)
      .waitFor();

    await world.ok("stop");
    await page.goto((await world.ok("ui")).stdout.trim());
    await page.getByText("Wait out the limit").first().waitFor();
    await page.getByText("Probe the account").first().waitFor();
    expect(await page.innerText("h1")).toContain("drain-repo-");
  },
);
