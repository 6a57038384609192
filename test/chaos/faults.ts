import { checkpointOf } from "../support/hosts.ts";

export const ISSUES = ["iss-1", "iss-2", "iss-3"];

/** Each agent looks for a live one that came to its worktree before it. */
const ALONE = `
  echo $$ >>"$WORLD/tenants-\${PWD##*/}"
  for pid in $(<"$WORLD/tenants-\${PWD##*/}"); do
    [[ $pid != $$ && $(ps -o stat= -p "$pid") == [^Z]* ]] && echo "$pid and $$ in $PWD" >>"$WORLD/crowded"
  done`;
/** An edit is listed once it is made, and has a name that no later launch would make again. */
const EDIT = `edit() { write "$issue-$$-$1.txt"; echo "$issue-$$-$1.txt" >>"$WORLD/edits"; }`;

export const PLANS = {
  implementer: `${ALONE}\n${EDIT}\nspeak; edit a; sleep 0.3; edit b; fixed`,
  reviewer: `${ALONE}\nsleep 0.1; approve`,
};

/** What is wrong with a world whose run has ended. */
export function faultsOf(world, dealt) {
  const { ending, landed } = checkpointOf(world);
  const files = world.sh("git ls-tree -r --name-only main", world.target).split("\n");
  const edits = world.read("../edits").split("\n").filter(Boolean);
  const launches = world.launches().map(({ role, issue }) => `${role} of ${issue}`);
  const agentsDied = dealt.includes("agent") || dealt.includes("all");
  const lists = {
    "the run's ending": [[ending.why], ["empty"]],
    "commits on the target": [world.landed().sort(), ISSUES],
    "issues reported landed": [landed.sort(), ISSUES],
    "lost edits": [edits.filter((edit) => !files.includes(edit)), []],
    "files of setup that landed": [files.filter((file) => file.startsWith("deps/")), []],
    "two agents in a worktree": [world.has("../crowded") ? [world.read("../crowded")] : [], []],
    "agents restarted": [agentsDied ? [] : launches.filter((launch, at) => launches.indexOf(launch) !== at), []],
    "the person's checkout": [[world.sh("git status --porcelain; cat mine.txt")], ["M mine.txt\nuncommitted"]],
    "claims and branches left": [[world.sh(LEFT_REFS, world.target), world.sh(LEFT_REFS)].filter(Boolean), []],
    "git fsck": [[world.repo, world.target].map((repository) => world.sh(FSCK, repository)).filter(Boolean), []],
  };
  return Object.entries(lists)
    .filter(([, [found, wanted]]) => `${found}` !== `${wanted}`)
    .map(([what, [found]]) => `${what}: ${JSON.stringify(found)}`);
}

const LEFT_REFS = "git for-each-ref refs/heads/abcd refs/heads/abcd-reserved refs/abcd/reserved";
const FSCK = "git fsck --no-dangling --no-progress 2>&1 || echo failed";
