import { execa } from "execa";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/scripts.ts";

const PROJECT = `${import.meta.dirname}/../..`;
const FLAGS = ["--prefer-offline", "--no-audit", "--no-fund"];

/** A repository of the project's files as they are now, committed or not. */
async function copyOfProject(folder) {
  const copy = "git ls-files -z --cached --others --exclude-standard | tar --null -T - -c | tar -x -C";
  await execa("bash", ["-c", `mkdir "$0" && ${copy} "$0"`, `${folder}/source`], { cwd: PROJECT });
  const commit =
    "git init -q && git add -A && git -c user.name=T -c user.email=t@example.invalid -c commit.gpgSign=false commit -qm Copy";
  await execa("bash", ["-c", commit], { cwd: `${folder}/source` });
  return `${folder}/source`;
}

async function runsDemo(folder, spec) {
  await execa("npm", ["install", "--prefix", `${folder}/user`, ...FLAGS, spec], { cwd: folder });
  const env = { PATH: process.env.PATH, HOME: folder, ABCD_TEMPORAL_BIN: process.env.ABCD_TEMPORAL_BIN };
  const { stdout, stderr } = await execa(`${folder}/user/node_modules/.bin/abcd`, ["demo"], {
    cwd: folder,
    env,
    extendEnv: false,
  });
  expect(stderr).toContain("agent is scripted");
  expect(stdout).toMatch(/Waiting \(limit\)[\s\S]*killed at its deadline/);
  expect(stdout.match(/fix\(iss-\d\)/g)).toHaveLength(3);
}

test("abcd demo runs when installed from a packed file, which holds only what it needs", {
  timeout: 300_000,
}, async () => {
  const folder = scratchFolder();
  const source = await copyOfProject(folder);
  await execa("ln", ["-s", `${PROJECT}/node_modules`, source]);
  const { stdout } = await execa("npm", ["pack", "--json", "--silent"], { cwd: source });
  const [{ filename, files }] = JSON.parse(stdout);
  expect(
    files
      .map(({ path }) => path)
      .filter((path) => !/^dist\/[\w-]+\.js$/.test(path))
      .sort(),
  ).toEqual(["LICENSE", "README.md", "package.json"]);
  await runsDemo(folder, `${source}/${filename}`);
});

test("abcd demo runs when installed from a git URL", { timeout: 300_000 }, async () => {
  const folder = scratchFolder();
  await runsDemo(folder, `git+file://${await copyOfProject(folder)}`);
});
