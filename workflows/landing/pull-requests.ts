import { condition } from "@temporalio/workflow";
import type { Lane, Step } from "../contract.ts";
import type { Run } from "../run.ts";
import type { Landing } from "./landing.ts";

const REQUEUES = 3;
/** A target that moves faster than CI runs could otherwise be chased for ever. */
const CATCH_UPS = 3;

type PullRequest = NonNullable<Lane["pullRequest"]>;

/** Gives each lane one pull request, whose tree has passed, and watches it until it is merged, closed or fails. */
export class PullRequests implements Landing {
  readonly #run: Run;

  constructor(run: Run) {
    this.#run = run;
  }

  /** Each lane watches its own. */
  async serve(): Promise<void> {}

  /** A lane in work is a pull request to come. */
  room(): number {
    const { rules, state } = this.#run;
    return rules.openPullRequests - state.lanes.filter(({ fate }) => !fate).length;
  }

  async land(lane: Lane): Promise<Step> {
    if (lane.pullRequest) lane.pullRequest.awaitsPerson = false;
    let step: Step | undefined;
    for (let catchUps = 0; !step; catchUps++) {
      const opened = (await this.#propose(lane, catchUps > 0)) ?? (await this.#open(lane));
      step = "is" in opened ? opened : await this.#watch(lane, opened, catchUps < CATCH_UPS);
    }
    this.#run.waits.end(ownerOf(lane));
    return step;
  }

  /** Undefined once the lane's commit has passed. On a red target, that may be only when the target is mended. */
  async #propose(lane: Lane, onTip: boolean): Promise<Step | undefined> {
    const run = this.#run;
    const { issue } = lane;
    const made = await run.persist(issue, `Make the commit of ${issue}`, (act) => act.proposeLane({ issue, onTip }));
    if (made.is !== "proposal") return made;
    const failure = !made.sent && (await run.checks.failureOf(made.commit, [issue]));
    if (!failure) return undefined;
    const step = await run.target.judge(lane, failure, made.commit, made.base);
    if (step) return step.is === "passed" ? undefined : step;
    await condition(() => run.state.target.red !== made.base.tree);
    return this.#propose(lane, true);
  }

  async #open(lane: Lane): Promise<PullRequest | Step> {
    const run = this.#run;
    const { issue } = lane;
    const opened = await run.persist(issue, `Open the pull request of ${issue}`, (act) =>
      act.openPullRequest({ issue, number: lane.pullRequest?.number ?? null }),
    );
    if (opened.is !== "open") return opened;
    const { number, url } = opened;
    if (lane.pullRequest?.number !== number) {
      lane.pullRequest = { number, url, awaitsPerson: false, requeued: 0 };
      run.tell({ event: "pull-request", issue, url });
    }
    const { pullRequest } = lane;
    // It must stay held when the run ends, which may be at once.
    if ((lane.claimedUntil ?? 0) < Date.now() + 2 * run.rules.lease) {
      const [until] = await run.persist(issue, `Hold ${issue} for a day`, (act) =>
        act.renewClaims([{ issue, long: true }]),
      );
      lane.claimedUntil = until ?? null;
    }
    return pullRequest;
  }

  /** Undefined where it must catch up with the target. */
  async #watch(lane: Lane, pullRequest: PullRequest, mayCatchUp: boolean): Promise<Step | undefined> {
    const run = this.#run;
    const { issue } = lane;
    const { number, url } = pullRequest;
    for (let looks = 0; ; looks++) {
      const found = await run.persist(issue, `Look at the pull request of ${issue}`, (act) =>
        act.watchPullRequest({ issue, number, mayRequeue: pullRequest.requeued < REQUEUES }),
      );
      pullRequest.awaitsPerson = found.is === "awaits-person" || (found.is === "behind" && !mayCatchUp);
      if (pullRequest.awaitsPerson) await this.#awaitPerson(lane, looks);
      else if (found.is === "moving" || found.is === "requeued") {
        if (found.is === "requeued") pullRequest.requeued += 1;
        const reason = `${url} waits on ${found.is === "moving" ? found.on : "the merge queue"}`;
        await run.waits.sitOut(ownerOf(lane), { kind: "queue", reason });
      } else return found.is === "behind" || found.is === "awaits-person" ? undefined : found;
      if (lane.claimedUntil === null) {
        // Entering the stage again opens the lane again, which tells whether it may go on.
        pullRequest.awaitsPerson = false;
        return { is: "passed" };
      }
    }
  }

  /** This is no wait: a person may take days, and that must not use up a run's patience. */
  async #awaitPerson(lane: Lane, looks: number): Promise<void> {
    const run = this.#run;
    const { first, cap } = run.rules.waits;
    const { wokenAt } = run.orders;
    run.waits.end(ownerOf(lane));
    run.checkpoint.touch();
    const next = Date.now() + Math.min(first * 2 ** looks, cap);
    await run.sleepUntil(next, `Until the next look at ${lane.issue}`, () => run.orders.wokenAt !== wokenAt);
  }
}

const ownerOf = ({ issue }: Lane): string => `${issue}-pull-request`;
