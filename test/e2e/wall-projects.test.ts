import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { guessCommands } from "../../activities/settings/guess.ts";
import { findProgram } from "../../worker/find-program.ts";
import { testWorld } from "../support/test-world.ts";
import { decoyServer, hasWall, succeeds } from "../support/wall.ts";
import { until } from "../support/world.ts";

const POSTGRES = execFileSync("sh", ["-c", "ls /usr/lib/postgresql/*/bin/initdb 2>/dev/null | tail -1"]).toString();
const INITDB = POSTGRES.trim() || findProgram("initdb");
const json = JSON.stringify;

/** To the wall, registry.test is an outside host. The test's own proxy is all that answers for it. */
async function serveRegistry(world, files) {
  const registry = await decoyServer(({ url }, response) => {
    const { pathname } = new URL(url);
    if (pathname.endsWith("/")) response.setHeader("content-type", "text/html");
    response.statusCode = files[pathname] ? 200 : 404;
    return files[pathname];
  });
  world.env.HTTP_PROXY = `http://127.0.0.1:${registry.port}`;
  world.write("../home/.npmrc", "registry=http://registry.test/\n");
  world.write(
    "../home/.config/pip/pip.conf",
    "[global]\nindex-url = http://registry.test/\ntrusted-host = registry.test\n",
  );
  return registry;
}

function packTwo(world) {
  world.write("../package/package.json", json({ name: "two", version: "1.0.0" }));
  world.write("../package/index.js", "module.exports = 2;\n");
  world.sh("tar czf two.tgz package", world.root);
  const tarball = fs.readFileSync(`${world.root}/two.tgz`);
  return { tarball, integrity: `sha512-${createHash("sha512").update(tarball).digest("base64")}` };
}

/** Its `setup` and `check` are those that `abcd init` would write. */
async function commit(world, files) {
  for (const [file, text] of Object.entries(files)) world.write(file, text);
  world.write(".abcd/drain.json", json(await guessCommands(Object.keys(files), async (file) => files[file])));
  world.sh("git add -A && git commit -qm Project");
}

const landedFiles = (world) => world.sh("git diff-tree -r --name-only main~ main -- ':!.abcd'");

test.runIf(hasWall)("an npm project lands with the defaults, and only the target's setup downloads", async () => {
  const world = testWorld({ settings: { sandbox: true } });
  const { tarball, integrity } = packTwo(world);
  const registry = await serveRegistry(world, { "/two/-/two-1.0.0.tgz": tarball });
  const dependencies = { two: "1.0.0" };
  const two = { version: "1.0.0", resolved: "http://registry.test/two/-/two-1.0.0.tgz", integrity };
  await commit(world, {
    "package.json": json({ name: "app", dependencies, scripts: { test: "node --test", postinstall: "sh after.sh" } }),
    "package-lock.json": json({ lockfileVersion: 3, packages: { "": { dependencies }, "node_modules/two": two } }),
    // What a check writes in its cache must not reach a setup that has the network.
    "two.test.js":
      'require("node:assert").equal(require("two"), 2);\nrequire("node:fs").writeFileSync(process.env.HOME + "/planted", "");\n',
    "after.sh": "curl -s http://registry.test/target; test ! -e ~/planted\n",
  });
  world.setPlans({ implementer: "write after.sh 'curl -s http://registry.test/lane; true'; fixed" });
  await world.drive();
  expect(landedFiles(world)).toBe("after.sh");
  const asked = registry.asked.map((url) => new URL(url).pathname);
  expect(new Set(asked)).toEqual(new Set(["/two/-/two-1.0.0.tgz", "/target"]));
  expect(asked.filter((file) => file.endsWith(".tgz"))).toHaveLength(1);
});

const WHEELS = `import zipfile
def wheel(folder, name, files):
    file, info = f"{name}-1-py3-none-any.whl", f"{name}-1.dist-info"
    with zipfile.ZipFile(f"{folder}/{file}", "w") as archive:
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1\\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        archive.writestr(f"{info}/RECORD", "")
        for path, text in files.items():
            archive.writestr(path, text)
    return file
def build_editable(folder, config_settings=None, metadata_directory=None):
    import os
    return wheel(folder, "app", {"app.pth": os.getcwd() + "/src"})
`;

test.runIf(hasWall && succeeds("python3 -c 'import ensurepip'"))(
  "a Python project lands with the defaults",
  async () => {
    const world = testWorld({ settings: { sandbox: true } });
    world.write("../backend.py", WHEELS);
    // The registry's pytest only runs unittest.
    const make = `from backend import wheel
wheel(".", "backend", {"backend.py": open("backend.py").read()})
wheel(".", "pytest", {"pytest.py": "import unittest; unittest.main(None)"})`;
    execFileSync("python3", ["-c", make], { cwd: world.root });
    const served = ["backend", "pytest"].flatMap((name) => {
      const file = `${name}-1-py3-none-any.whl`;
      return [
        [`/${name}/`, `<!DOCTYPE html><a href="/${file}">${file}</a>`],
        [`/${file}`, fs.readFileSync(`${world.root}/${file}`)],
      ];
    });
    await serveRegistry(world, Object.fromEntries(served));
    await commit(world, {
      ".gitignore": "__pycache__\n",
      "pyproject.toml": '[build-system]\nrequires = ["backend"]\nbuild-backend = "backend"\n',
      "src/app.py": "two = 2\n",
      "test_app.py": "import app, unittest\nclass Two(unittest.TestCase):\n  def test(self): assert app.two == 2\n",
    });
    world.setPlans({ "implementer.1": "write src/app.py 'two = 1 + 1'; fixed" });
    await world.drive();
    expect(landedFiles(world)).toBe("src/app.py");
  },
);

async function startPostgres() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "abcd-postgres-"));
  // It refuses to run as root.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (user.uid) fs.chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { LC_ALL: "C" } };
  execFileSync(INITDB, ["-D", "data", "-U", "app", "-A", "trust", "--no-sync"], options);
  const free = createServer().listen(0, "127.0.0.1");
  await once(free, "listening");
  const { port } = free.address();
  await once(free.close(), "close");
  const server = spawn(
    path.join(INITDB, "../postgres"),
    ["-D", "data", "-p", port, "-k", "", "-h", "127.0.0.1"],
    options,
  );
  onTestFinished(async () => {
    server.kill("SIGINT");
    await once(server, "exit");
    fs.rmSync(folder, { recursive: true });
  });
  let log = "";
  server.stderr.on("data", (text) => {
    log += text;
  });
  await until(() => log.includes("ready to accept"));
  return port;
}

test.runIf(hasWall && INITDB)(
  "a pnpm workspace that needs .env and PostgreSQL lands with copy and network",
  async () => {
    const port = await startPostgres();
    const world = testWorld({
      settings: { sandbox: true, copy: [".env"], network: [`localhost:${port}`] },
    });
    const { tarball, integrity } = packTwo(world);
    await serveRegistry(world, { "/two/-/two-1.0.0.tgz": tarball });
    world.sh(
      `mkdir -p ../tools/bin ../tools/lib && cp -R '${import.meta.dirname}/../../node_modules/pnpm' ../tools/lib`,
    );
    world.sh("ln -s ../lib/pnpm/bin/pnpm.cjs ../tools/bin/pnpm");
    world.env.PATH = `${world.root}/tools/bin:${world.env.PATH}`;
    const psql = path.join(INITDB, "../psql");
    await commit(world, {
      ".gitignore": ".env\nnode_modules\n",
      "package.json": json({ private: true, scripts: { test: "pnpm -r test" } }),
      "pnpm-workspace.yaml": "packages: [db]\n",
      "db/package.json": json({ name: "db", dependencies: { two: "1.0.0" }, scripts: { test: "sh test.sh" } }),
      "db/test.sh": `. ../.env; test "$(${psql} "$DATABASE_URL" -Atc 'select 1 + 1')" = "$(node -p 'require("two")')"\n`,
      "pnpm-lock.yaml": `lockfileVersion: '9.0'
importers: { .: {}, db: { dependencies: { two: { specifier: 1.0.0, version: 1.0.0 } } } }
packages: { two@1.0.0: { resolution: { integrity: ${integrity} } } }
snapshots: { two@1.0.0: {} }
`,
    });
    world.write(".env", `DATABASE_URL=postgres://app:made-up-password@localhost:${port}/postgres\n`);
    await world.drive();
    expect(landedFiles(world)).toBe("iss-1.txt");
  },
);
