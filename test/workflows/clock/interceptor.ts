// The virtual clock, inside the workflow's sandbox. Activities go to the server one at a time, in the order asked, and
// take no time. One that would take time says until when it is parked, and is asked again then.
import {
  ActivityFailure,
  CancellationScope,
  condition,
  proxyActivities,
  proxyLocalActivities,
  type WorkflowInterceptors,
} from "@temporalio/workflow";

export type Reply = { value?: unknown; parkedUntil?: number | null; rouses?: boolean };
type Timer = { at: number; parked: boolean; fire(): void };

let now = 0;
let lastSignal = 0;
let activities = 0;
let queueEvery = 1;
const timers = new Set<Timer>();
const calls: (() => Promise<void>)[] = [];
const local = proxyLocalActivities({ startToCloseTimeout: "1 minute", retry: { maximumAttempts: 1 } });

export function interceptors(): WorkflowInterceptors {
  // Only the clock's own calls carry the time, as a second argument.
  const scripted = (queues: () => boolean) => (input, next) =>
    input.args.length > 1
      ? next(input)
      : follow(
          (given) => (queues() ? proxyActivities(input.options) : local)[input.activityType](given, now),
          input.args[0],
        );
  return {
    inbound: [
      {
        async execute(input, next) {
          ({ now, queueEvery } = await CancellationScope.nonCancellable(() => local.clockStart(null, now)));
          globalThis.Date = new Proxy(Date.bind(null) as DateConstructor, virtual(Date));
          return Promise.race([next(input), CancellationScope.nonCancellable(drive)]);
        },
        handleSignal(input, next) {
          lastSignal = Number(input.args[0]);
          return next(input);
        },
      },
    ],
    outbound: [
      {
        startTimer: ({ durationMs }) => until(now + durationMs, false),
        scheduleActivity: scripted(() => ++activities % queueEvery === 0),
        scheduleLocalActivity: scripted(() => false),
      },
    ],
  };
}

const virtual = (real: DateConstructor): ProxyHandler<DateConstructor> => ({
  get: (_, key) => (key === "now" ? () => now : real[key]),
  construct: (_, args) => Reflect.construct(real, args.length > 0 ? args : [now]),
});

async function drive(): Promise<never> {
  while (true) {
    // Letting the workflow react first only saves round trips.
    for (let round = 0; round < 5 && calls.length === 0; round++) await nextRound();
    const call = calls.shift();
    if (call) {
      await call();
      continue;
    }
    // This comes back in a later activation, so by then the workflow has done all that it can do at this instant.
    const alarm = (await local.clockAlarm(null, now)) ?? Infinity;
    if (calls.length > 0) continue;
    const earliest = Math.min(...[...timers].map(({ at }) => at));
    if (Math.min(alarm, earliest) === Infinity) throw new Error("The workflow waits for nothing that can happen");
    if (earliest < alarm) now = Math.max(now, earliest);
    else {
      const rung = await local.clockRing(null, Math.max(now, alarm));
      now = rung.now;
      await condition(() => lastSignal === rung.signal);
    }
    for (const timer of [...timers].sort((one, other) => one.at - other.at)) if (timer.at <= now) timer.fire();
  }
}

function nextRound(): Promise<void> {
  let asked = 0;
  return condition(() => asked++ > 0);
}

async function follow(activity, given: unknown): Promise<unknown> {
  const input = JSON.parse(JSON.stringify(given));
  const scope = CancellationScope.current();
  while (true) {
    if (scope.consideredCancelled) await scope.cancelRequested;
    const reply = await cancellable<Reply>((resolve, reject) =>
      calls.push(() => activity(input).then(resolve, (error) => reject(asQueued(error)))),
    );
    if (reply.rouses) for (const timer of timers) if (timer.parked) timer.fire();
    if (reply.parkedUntil === undefined) return reply.value;
    await until(reply.parkedUntil ?? Infinity, true);
  }
}

/** A local activity's failure comes bare. */
const asQueued = (error: Error): Error =>
  error instanceof ActivityFailure ? error : new ActivityFailure("Activity failed", "", "", undefined, "", error);

function until(at: number, parked: boolean): Promise<void> {
  const timer = { at, parked, fire() {} };
  timers.add(timer);
  return cancellable<void>((resolve) => Object.assign(timer, { fire: resolve })).finally(() => timers.delete(timer));
}

function cancellable<T>(start: (resolve: (value: T) => void, reject: (error: unknown) => void) => void): Promise<T> {
  const scope = CancellationScope.current();
  return new Promise((resolve, reject) => {
    if (scope.cancellable) scope.cancelRequested.catch(reject);
    start(resolve, reject);
  });
}
