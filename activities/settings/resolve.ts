import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { listTree, readFileAt } from "../git/objects.ts";
import { Refusal } from "../refusal.ts";
import { personLayer, repositoryLayer, SETTINGS_FILE } from "./file.ts";
import { guessCommands, PREFLIGHT } from "./guess.ts";
import { flagLayer, type Layer } from "./layer.ts";
import { Settings } from "./schema.ts";

interface Request {
  /** As commander gives them. Those that are no setting are passed over. */
  flags: object;
  configFile?: string;
  checkout: Checkout;
  /** The target's tip. */
  target: string;
  origin: "none" | "github" | "other";
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const MAX_FAULTS = 20;
export const DEFAULTS: Omit<Settings, "check" | "setup" | "land"> = {
  protect: [],
  fixRounds: 3,
  deadlines: { implementer: 3 * HOUR, reviewer: HOUR, check: HOUR, probe: 2 * MINUTE },
  agent: "claude",
  model: null,
  lanes: 2,
  checks: 1,
  copy: [],
  openPullRequests: 25,
  keepAwake: true,
  review: true,
  source: "ledger",
  label: "abcd",
  billing: "subscription",
  sandbox: true,
  network: [],
  env: [],
  notify: null,
  waits: { first: 30_000, cap: 10 * MINUTE, namedProbe: HOUR, patience: 8 * HOUR },
  lease: 2 * HOUR,
};

/** Refuses a bad file, key or value. `problems` would refuse a run, but not a dry run. */
export async function resolveSettings(request: Request): Promise<{ settings: Settings; problems: string[] }> {
  const { checkout, target, origin } = request;
  const chosen = (await readLayers(request)).reduce(overlay);
  const files = (await listTree(checkout.root, `${target}^{tree}`)).map(({ name }) => name);
  const guessed = await guessCommands(files, (file) => readFileAt(checkout.root, target, file));
  const check = chosen.check ?? (guessed.check === PREFLIGHT ? PREFLIGHT : undefined);
  const fallback: Layer = {
    check: check ?? false,
    setup: guessed.setup ?? false,
    land: origin === "none" ? "merge" : "pr",
  };
  const settings = Settings.parse(overlay({ ...DEFAULTS, ...fallback }, chosen));
  const problems = originProblems(chosen, origin);
  if (check === undefined) problems.unshift(await noCheck(checkout.root, guessed.check));
  return { settings, problems };
}

/** Weakest first. */
async function readLayers({ flags, configFile, checkout, target }: Request): Promise<Layer[]> {
  const faults: string[] = [];
  const { XDG_CONFIG_HOME = "" } = process.env;
  const configHome = isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(homedir(), ".config");
  const standing = [
    await repositoryLayer(checkout.root, target, faults),
    await personLayer(join(configHome, "abcd/drain.json"), faults),
    await personLayer(join(checkout.gitDir, "abcd/drain.json"), faults),
  ];
  const named = configFile === undefined ? {} : await personLayer(configFile, faults);
  if (!named) faults.push(`--config names ${configFile}, which does not exist.`);
  const layers = [...standing, named, flagLayer(flags, faults)];
  const more = faults.length > MAX_FAULTS ? [`And ${faults.length - MAX_FAULTS} more.`] : [];
  if (faults[0]) throw new Refusal(faults[0], ...faults.slice(1, MAX_FAULTS), ...more);
  return layers.map((layer) => layer ?? {});
}

const overlay = (under: Layer, over: Layer): Layer => ({
  ...under,
  ...over,
  deadlines: { ...under.deadlines, ...over.deadlines },
  waits: { ...under.waits, ...over.waits },
});

const problem = (...lines: string[]): string => lines.join("\n  ");

async function noCheck(root: string, guess = "npm test"): Promise<string> {
  const unpublished = (await personLayer(join(root, SETTINGS_FILE), []))?.check !== undefined;
  return unpublished
    ? problem(
        `${SETTINGS_FILE} has a "check" only in your working tree, and settings are read from the target's tip.`,
        `Commit it, and push it if there is an origin: git add ${SETTINGS_FILE} && git commit -m "Set the drain's check"`,
      )
    : problem(
        `${SETTINGS_FILE} has no "check", so nothing could tell a good fix from a bad one.`,
        `Set one:   "check": ${JSON.stringify(guess)}`,
        "Or accept: abcd drain --no-check",
      );
}

function originProblems({ land, source }: Layer, origin: Request["origin"]): string[] {
  const problems: string[] = [];
  const addOrigin = "Add one: git remote add origin <url>";
  if (origin === "other" && !land) {
    const cause =
      "origin is not on GitHub, so work can land only by a push to its default branch. That needs your own word.";
    problems.push(problem(cause, "Allow it: abcd drain --land merge"));
  }
  if (origin === "none" && land && land !== "merge") {
    problems.push(
      problem(
        `"land" is "${land}", but there is no origin to open pull requests on.`,
        addOrigin,
        "Or land here: abcd drain --land merge",
      ),
    );
  }
  if (origin === "none" && source === "github") {
    problems.push(
      problem(
        '"source" is "github", but there is no origin to read issues from.',
        addOrigin,
        "Or use the ledger: abcd drain --source ledger",
      ),
    );
  }
  return problems;
}
