import { createHash } from "node:crypto";
import { ApplicationFailure } from "@temporalio/activity";
import type { Activities } from "../../../activities/index.ts";
import { State } from "../../../activities/run/state.ts";
import type { Reply } from "./interceptor.ts";
import { DAY, LATENCY, type Launched, type World } from "./world.ts";

type Script = { [Name in keyof Activities]?: (world: World, input: Parameters<Activities[Name]>[0]) => Reply };

/** The product's activities, acting on a scripted world. */
export const SCRIPT: Script = {
  restore: ({ state, rules, news }) => ({ value: { state, rules, news } }),
  readOrders: ({ news }) => ({ value: news }),
  checkpoint(world, { state, entries }) {
    world.state = State.parse(state);
    // A save that is cancelled is made again, and the journal's reader drops the repeats.
    world.journal.push(...entries.filter(({ seq }) => seq > world.journal.length));
    world.stateSizes.push({ at: world.now, bytes: JSON.stringify(state).length });
    return {};
  },
  saveLanes: (world) => end(world, world.launches),
  removeWorktrees: () => ({}),
  recordEvidence(world, { kind, entry }) {
    world.evidence[kind].push(entry);
    return { value: `drive-${kind}.jsonl` };
  },

  findWork(world, { count, inWork, done }) {
    world.looksForWork.push(world.now);
    reachOrigin(world);
    const eligible = [...world.open].filter((issue) => !inWork.includes(issue) && !done.includes(issue));
    const free = world.during("held") ? [] : eligible;
    const next = free.slice(0, count).map((issue) => ({ issue, title: issue }));
    return { value: { next, free: free.length, heldElsewhere: eligible.length - free.length, blockedByLanes: 0 } };
  },
  openLane(world, { issue }) {
    const until = hold(world, issue, world.rules.lease);
    return {
      value: until ? { is: "opened", claimedUntil: until } : { is: "dropped", reason: "another drain has it" },
    };
  },
  renewClaims: (world, lanes) => ({
    value: lanes.map(({ issue }) => hold(world, issue, world.longClaims.has(issue) ? DAY : world.rules.lease)),
  }),
  releaseClaims(world, issues) {
    for (const issue of issues) world.claims.delete(issue);
    return {};
  },
  closeLanes(world, lanes) {
    for (const { issue } of lanes) world.claims.delete(issue);
    return end(
      world,
      world.launches.filter((launch) => lanes.some(({ issue }) => issue === launch.issue)),
    );
  },

  runRole(world, { key, issue, role, conversation, untilAnswer }) {
    const launch = world.launch({ key, issue, role, conversation });
    const answersAt = launch.startedAt + LATENCY;
    if (untilAnswer && launch.answered)
      return world.now < answersAt ? { parkedUntil: answersAt } : { value: { kind: "answered" } };
    const implemented = { is: "implemented", head: commit(issue), base: commit("base") };
    return follow(world, launch, { kind: "done", step: role === "reviewer" ? { is: "passed" } : implemented });
  },
  probe: (world, { key }) => follow(world, world.launch({ key, role: "probe" }), { kind: "done" }),
  runOnCommit: (world, { key, role }) => follow(world, world.launch({ key, role }), { kind: "passed" }),
  killIfOverdue(world, { key, role }) {
    const launch = world.launches.find((launch) => launch.key === key);
    const startedAt = launch?.startedAt ?? world.now;
    const asleep = world.news.sleeps.reduce((sum, { from, to }) => sum + (from >= startedAt ? to - from : 0), 0);
    const left = world.rules.deadlines[role] - (world.now - startedAt - asleep);
    return left > 0 ? { value: left } : { ...end(world, [launch]), value: 0 };
  },

  readTarget: () => ({ value: commit("base") }),
  stackLanes(world, issues) {
    reachOrigin(world);
    const stacked = issues.filter((issue) => world.open.has(issue)).map((issue) => ({ issue, commit: commit(issue) }));
    const step = { is: "dropped", reason: "it was finished elsewhere" };
    const settled = issues.filter((issue) => !world.open.has(issue)).map((issue) => ({ issue, step }));
    return { value: { tip: commit("base"), stacked, settled } };
  },
  pushBatch(world) {
    reachOrigin(world);
    if (world.during("raced")) return { value: "stale" };
    for (const { issue, stage } of world.state.lanes) if (stage === "land") world.open.delete(issue);
    return { value: "landed" };
  },
};

function follow(world: World, { endsAt, outcome }: Launched, done: object): Reply {
  return world.now < endsAt ? { parkedUntil: endsAt } : { value: outcome.kind === "done" ? done : outcome };
}

function end(world: World, launches: Launched[]): Reply {
  const running = launches.filter(({ endsAt }) => endsAt > world.now);
  for (const launch of running)
    Object.assign(launch, { endsAt: world.now, outcome: { kind: "hang", reason: "killed" } });
  return { rouses: running.length > 0 };
}

function hold(world: World, issue: string, lease: number): number | null {
  reachOrigin(world);
  if (!world.open.has(issue)) return null;
  world.claims.set(issue, world.now + lease);
  return world.now + lease;
}

function reachOrigin(world: World): void {
  if (world.during("offline")) throw ApplicationFailure.nonRetryable("origin is out of reach", "outage");
}

function commit(name: string) {
  const id = createHash("sha1").update(name).digest("hex");
  return { id, tree: id };
}
