export interface Commands {
  setup?: string;
  check?: string;
}

/** A worktree's own environment, so that an editable install never points at another lane's code. */
const pip = (what: string): string => `python3 -m venv .venv && .venv/bin/pip install ${what}`;

/** The first row whose file is there speaks for its language. */
const TOOLS: [language: string, file: string, setup: string | undefined, check: string][] = [
  ["js", "pnpm-lock.yaml", "pnpm install --frozen-lockfile", "pnpm test"],
  ["js", "bun.lock", "bun install --frozen-lockfile", "bun run test"],
  ["js", "bun.lockb", "bun install --frozen-lockfile", "bun run test"],
  ["js", ".yarnrc.yml", "yarn install --immutable", "yarn test"],
  ["js", "yarn.lock", "yarn install --frozen-lockfile", "yarn test"],
  ["js", "package-lock.json", "npm ci", "npm test"],
  ["js", "npm-shrinkwrap.json", "npm ci", "npm test"],
  ["js", "package.json", undefined, "npm test"],
  ["python", "uv.lock", "uv sync --frozen", "uv run --no-sync pytest"],
  ["python", "poetry.lock", "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install", ".venv/bin/python -m pytest"],
  ["python", "requirements.txt", pip("-r requirements.txt pytest"), ".venv/bin/python -m pytest"],
  ["python", "pyproject.toml", pip("-e . pytest"), ".venv/bin/python -m pytest"],
  ["python", "setup.py", pip("-e . pytest"), ".venv/bin/python -m pytest"],
  ["rust", "Cargo.lock", "cargo fetch --locked", "cargo test"],
  ["rust", "Cargo.toml", "cargo fetch", "cargo test"],
  ["go", "go.mod", "go mod download", "go test ./..."],
  ["ruby", "Gemfile", "bundle config set --local path vendor/bundle && bundle install", "bundle exec rake"],
];

export const PREFLIGHT = "make preflight";

/** `setup` and `check` as the files at the top of a repository suggest them. `read` gives one file's text. */
export async function guessCommands(
  files: string[],
  read: (file: string) => Promise<string | undefined>,
): Promise<Commands> {
  const present = TOOLS.filter(([, file]) => files.includes(file));
  const tools = present.filter((tool) => tool === present.find(([language]) => language === tool[0]));
  const manifest = files.includes("package.json") ? ((await read("package.json")) ?? "") : "";
  const needsPackages = /"(dependencies|devDependencies|workspaces)"\s*:/.test(manifest);
  const hasTests = /"test"\s*:/.test(manifest) && !manifest.includes("no test specified");
  const makefile = ["GNUmakefile", "makefile", "Makefile"].find((file) => files.includes(file));
  const targets = makeTargets((makefile && (await read(makefile))) || "");
  const make = ["preflight", "check", "test"].find((target) => targets.includes(target));
  return {
    setup: inTurn(tools.map(([, , setup]) => setup ?? (needsPackages ? "npm install --no-package-lock" : undefined))),
    check: make
      ? `make ${make}`
      : inTurn(tools.map(([language, , , check]) => (language !== "js" || hasTests ? check : undefined))),
  };
}

const inTurn = (commands: (string | undefined)[]): string | undefined =>
  commands.filter(Boolean).join(" && ") || undefined;

const makeTargets = (makefile: string): string[] =>
  [...makefile.matchAll(/^([^\t\n#:=][^\n#:=]*):(?!:?=)/gm)].flatMap(([, names = ""]) => names.trim().split(/\s+/));
