import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { ledgerSource } from "../../../activities/sources/ledger/ledger.ts";
import { atTerminal, confirm } from "../../../cli/ask.ts";
import { capture } from "../../../cli/commands/capture.ts";
import { init } from "../../../cli/commands/init.ts";
import { ledgerRepository, OPEN } from "../../support/ledger-repository.ts";

vi.mock("../../../cli/ask.ts");
afterEach(() => {
  vi.restoreAllMocks();
  vi.resetAllMocks();
  vi.unstubAllEnvs();
});

function project() {
  const repository = ledgerRepository();
  repository.commit({ "go.mod": "", "src/a.go": "" });
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.spyOn(process, "cwd").mockReturnValue(join(repository.root, "src"));
  vi.spyOn(console, "error").mockImplementation(() => {});
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  return { ...repository, printed: () => JSON.parse(log.mock.lastCall[0]) };
}

test("init and capture make a repository that a drain can take from", async () => {
  const { root, commit, printed } = project();
  await init({ json: true });
  expect(printed()).toMatchObject({ setup: "go mod download", check: "go test ./...", kept: [] });
  await capture('Café "menu" is wrong\nDetail', { remedy: "Mend C:\\new", foundAt: "src/a.go:3", json: true });
  const first = printed();
  expect(first).toMatchObject({
    outcome: "eligible",
    path: expect.stringMatching(/iss-\d{16}-cafe-menu-is-wrong\.md$/),
  });
  await capture("Later", { remedy: "x", blockedBy: [first.id], json: true });
  expect(printed().rule).toBe("blocked");
  expect(await ledgerSource(root).survey(commit())).toMatchObject([
    { id: first.id, title: 'Café "menu" is wrong', footprint: ["src/a.go"] },
    { rule: "blocked" },
  ]);
});

test("init keeps what exists", async () => {
  const { root, write, printed } = project();
  write({ ".abcd/drain.json": '{"check": "ours"}' });
  await init({ json: true });
  await init({ json: true });
  expect(printed()).toMatchObject({ written: [], check: "ours" });
  expect(readFileSync(join(root, ".abcd/.work.local/.gitignore"), "utf8")).toBe("*\n");
});

test("a yes commits what was written and nothing that the person had staged", async () => {
  const { git, write } = project();
  write({ staged: "" });
  git("add", "staged");
  vi.mocked(atTerminal).mockReturnValue(true);
  vi.mocked(confirm).mockResolvedValue(true);
  await init({});
  await capture("Wrong", { remedy: "Mend" });
  expect(git("status", "--porcelain")).toBe("A  staged");
  expect(git("rev-list", "--count", "HEAD")).toBe("3");
});

test("init refuses a link in place of its folder", async () => {
  const { root } = project();
  symlinkSync("src", join(root, ".abcd"));
  await expect(init({})).rejects.toThrow("symbolic link");
  expect(readdirSync(join(root, "src"))).toEqual(["a.go"]);
});

test("capture files the issue even where there is no rule yet", async () => {
  const { root, printed } = project();
  await capture("日本語", { json: true });
  expect(printed().reason).toContain("abcd init");
  expect(existsSync(join(root, printed().path))).toBe(true);
});

test.each([
  [" ", {}, "no text"],
  ["x", { severity: "minr" }, 'Did you mean "minor"?'],
  ["x", { blockedBy: ["iss-4"] }, "iss-4, which is not in"],
  ["x".repeat(2 ** 20), {}, "1 MiB"],
])("capture refuses bad input %# and writes nothing", async (text, options, cause) => {
  const { root } = project();
  await expect(capture(text, options)).rejects.toThrow(cause);
  expect(existsSync(join(root, OPEN))).toBe(false);
});
