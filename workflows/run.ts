import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  condition,
  isCancellation,
  proxyActivities,
} from "@temporalio/workflow";
import { Checkpoint, locally } from "./checkpoint.ts";
import { Checks } from "./checks.ts";
import { Closer } from "./closer.ts";
import type { Activities, Ending, Happening, News, Rules, State } from "./contract.ts";
import { type Landing, landingFor } from "./landing/landing.ts";
import { heed } from "./orders.ts";
import { Semaphore } from "./semaphore.ts";
import { Target } from "./target.ts";
import { Account } from "./waits/account.ts";
import type { Trouble } from "./waits/policy.ts";
import { Waits } from "./waits/waits.ts";

/** The state of a run, and the parts that its lanes share. */
export class Run {
  readonly state: State;
  readonly rules: Rules;
  orders: News;
  /** Grows whenever there may be new work to find. */
  changes = 0;
  readonly checkpoint: Checkpoint;
  readonly places: Semaphore;
  readonly waits = new Waits(this);
  readonly account = new Account(this);
  readonly target = new Target(this);
  readonly closer = new Closer(this);
  readonly checks: Checks;
  readonly landing: Landing;
  #fault: unknown;

  private constructor(state: State, rules: Rules, orders: News) {
    this.state = state;
    this.rules = rules;
    this.orders = orders;
    this.checkpoint = new Checkpoint(state);
    this.places = new Semaphore(rules.lanes);
    this.checks = new Checks(this);
    this.landing = landingFor(this);
  }

  static async restore(): Promise<Run> {
    const { state, rules, news } = await locally("Read the checkpoint").restore(null);
    const run = new Run(state, rules, news);
    heed(run);
    return run;
  }

  get bounded(): boolean {
    return this.orders.until !== null;
  }

  async readOrders(): Promise<void> {
    this.orders = await locally("Read the person's orders").readOrders(null);
    heed(this);
  }

  end(why: Ending, detail = ""): void {
    this.state.ending ??= { why, detail, at: null };
    this.checkpoint.touch();
  }

  /** Puts an event in the journal. One that `matters` also goes to the person's `notify` command. */
  tell(happening: Happening, matters = false): void {
    const entry = this.checkpoint.add(happening);
    if (matters && this.rules.notify) this.spawn(() => attempt(this.act("Notify the person").notify(entry)));
  }

  /** Only a lost worker is retried here. */
  act(summary: string): Activities {
    return proxyActivities<Activities>({
      summary,
      startToCloseTimeout: "400 days",
      heartbeatTimeout: "1 minute",
      retry: { initialInterval: "50ms", maximumInterval: "1s" },
      cancellationType: "TRY_CANCEL",
    });
  }

  /** Does an act, and again after a wait for as long as it fails. The wait is `owner`'s alone. */
  async persist<T>(owner: string, summary: string, act: (activities: Activities) => Promise<T>): Promise<T> {
    while (true) {
      try {
        const result = await act(this.act(summary));
        this.waits.end(owner);
        return result;
      } catch (error) {
        const trouble = troubleOf(error);
        // A launch is refused once the run is over, perhaps before this workflow has heard so.
        await this.readOrders();
        await condition(() => !this.state.ending);
        await this.waits.sitOut(owner, trouble);
      }
    }
  }

  /** Says whether the time came, rather than `early`. Goes by the wall clock, so a late timer does not delay it. */
  async sleepUntil(at: number, summary: string, early: () => boolean = () => false): Promise<boolean> {
    const over = (): boolean => Date.now() >= at || early();
    while (!over()) await condition(over, Math.ceil(at - Date.now()), { summary });
    return Date.now() >= at;
  }

  /** Runs a task beside the others. Its fault is the run's. */
  spawn(task: () => Promise<unknown>): void {
    task().catch((error) => {
      if (!isCancellation(error)) this.#fault ??= error;
    });
  }

  /** Runs tasks until `done`, then cancels what is left of them. */
  async together(tasks: (() => Promise<unknown>)[], done: () => boolean): Promise<void> {
    const scope = new CancellationScope();
    try {
      await scope.run(() => {
        for (const task of tasks) this.spawn(task);
        return condition(() => this.#fault !== undefined || done());
      });
    } finally {
      scope.cancel();
    }
    if (this.#fault !== undefined) throw this.#fault;
  }
}

/** For an act whose failure must not hold anything up. */
export async function attempt<T>(act: Promise<T>): Promise<T | undefined> {
  try {
    return await act;
  } catch (error) {
    troubleOf(error);
    return undefined;
  }
}

function troubleOf(error: unknown): Trouble {
  if (isCancellation(error) || !(error instanceof ActivityFailure)) throw error;
  const { cause } = error;
  if (!(cause instanceof ApplicationFailure)) return { kind: "outage", reason: cause?.message ?? error.message };
  const kind = cause.type === "account" || cause.type === "queue" ? cause.type : "outage";
  return { kind, reason: cause.message, resetsAt: Number(cause.details?.[0]) || null };
}
