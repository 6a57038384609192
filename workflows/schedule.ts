import { condition } from "@temporalio/workflow";
import type { Lane, Queue } from "./contract.ts";
import { workLane } from "./lane.ts";
import type { Run } from "./run.ts";
import { machineIsSuspect } from "./streak.ts";
import type { Trouble } from "./waits/policy.ts";

const MAX_WITH_NO_BOUND = 8;
/** Lanes that open in quick succession share one look at the queue. */
const FRESH = 1000;

/** Keeps every place filled and one more lane ready, until there is nothing left to open or wait for. */
export async function schedule(run: Run): Promise<void> {
  const { state, waits } = run;
  /** How often each issue has looked free and then been refused since the last pause. */
  const refusals = new Map<string, number>();
  const start = (lane: Lane): void =>
    run.spawn(async () => {
      await workLane(run, lane);
      if (!lane.begun) refusals.set(lane.issue, (refusals.get(lane.issue) ?? 0) + 1);
    });
  // Those with a launch running get their places back first.
  for (const lane of [...state.lanes].sort((one, other) => Number(!one.launch) - Number(!other.launch))) start(lane);

  const { first, cap } = run.rules.waits;
  let pauses = 0;
  let seen: { changes: number; at: number; queue: Queue } | undefined;
  while (true) {
    await condition(() => room(run) > 0 || isIdle(run));
    if (allowance(run) <= 0) return run.end(run.orders.stop ? "stop" : "cap");
    if (!seen?.queue.next.length || seen.changes !== run.changes || Date.now() - seen.at > FRESH) {
      const shunned = [...refusals].flatMap(([issue, times]) => (times > 1 ? issue : []));
      seen = { changes: run.changes, at: Date.now(), queue: await look(run, shunned) };
      state.queued = seen.queue.free;
    }
    const { changes, queue } = seen;
    const changed = (): boolean => run.changes !== changes;
    const next = queue.next.splice(0, Math.max(0, room(run)));

    if (next.length > 0 && Date.now() < (state.waits.machine?.nextLook ?? 0)) {
      seen = undefined;
      await waits.sitOut("machine");
    } else if (next.length > 0) {
      pauses = 0;
      for (const issue of next) start(open(run, issue));
    } else if (!changed()) {
      const trouble = isIdle(run) && reasonToWait(run, queue);
      if (trouble === undefined) return run.end("empty");
      if (trouble) await waits.sitOut("queue", trouble, changed);
      else {
        const pause = queue.heldElsewhere > 0 ? Math.min(first * 2 ** pauses++, cap) : cap;
        const early = (): boolean => changed() || isIdle(run) || (queue.next.length > 0 && room(run) > 0);
        await run.sleepUntil(Date.now() + pause, "Until the next look for work", early);
      }
      if (!changed()) refusals.clear();
      seen = undefined;
    }
  }
}

function look(run: Run, shunned: string[]): Promise<Queue> {
  const { state } = run;
  const issuesOf = (list: { issue: string }[]): string[] => list.map(({ issue }) => issue);
  return run.persist("source", "Look for work", ({ findWork }) =>
    findWork({
      count: run.rules.lanes + 1,
      inWork: issuesOf(state.lanes),
      saved: issuesOf(state.saved),
      // One that has landed and is open again was taken back by a person, so this run does not land it twice.
      done: [...state.landed, ...issuesOf(state.handedBack.filter(({ kind }) => kind === "stuck"))],
      shunned,
    }),
  );
}

/** How many more lanes the run may open in all. */
function allowance({ rules, state, orders, bounded }: Run): number {
  return orders.stop ? 0 : (rules.max ?? (bounded ? Infinity : MAX_WITH_NO_BOUND)) - state.opened;
}

/** How many lanes may open now. */
function room(run: Run): number {
  const oneAtATime = machineIsSuspect(run) || "target" in run.state.waits;
  const inWork = run.state.lanes.filter(({ stage, fate }) => stage !== "land" && !fate).length;
  return Math.min((oneAtATime ? 1 : run.rules.lanes + 1) - inWork, run.landing.room(), allowance(run));
}

const isIdle = ({ state }: Run): boolean =>
  state.lanes.every(({ stage, fate, pullRequest }) => stage === "land" && !fate && pullRequest?.awaitsPerson);

function reasonToWait(run: Run, { free, heldElsewhere, blockedByLanes }: Queue): Trouble | undefined {
  const issues = (count: number): string => `${count} ${count === 1 ? "issue" : "issues"}`;
  if (free > 0) return { kind: "queue", reason: `openPullRequests holds back ${issues(free)} until one is merged` };
  if (blockedByLanes > 0) return { kind: "queue", reason: `unmerged pull requests block ${issues(blockedByLanes)}` };
  if (heldElsewhere > 0)
    return { kind: "queue", reason: `all that is eligible is held elsewhere (${issues(heldElsewhere)})` };
  return run.rules.watch ? { kind: "empty", reason: "nothing is eligible; watching for new issues" } : undefined;
}

function open(run: Run, { issue, title }: Queue["next"][number]): Lane {
  const { state } = run;
  const saved = state.saved.find((lane) => lane.issue === issue);
  const lane: Lane = {
    ...{
      issue,
      title,
      stage: "implement",
      slot: null,
      work: null,
      continues: false,
      rounds: 0,
      pullRequest: null,
      fate: null,
    },
    ...saved,
    ...{ begun: saved?.stage === "land", trial: machineIsSuspect(run), claimedUntil: null, readyAt: null },
    ...{ launch: null, attempts: 0, outages: 0 },
  };
  state.saved = state.saved.filter((other) => other !== saved);
  state.handedBack = state.handedBack.filter((handBack) => handBack.issue !== issue);
  state.lanes.push(lane);
  if (lane.pullRequest) lane.pullRequest.awaitsPerson = false;
  // Watching an earlier run's pull request is no new work, so it leaves the cap alone.
  if (!lane.pullRequest || !lane.begun) state.opened += 1;
  state.queued -= 1;
  return lane;
}
