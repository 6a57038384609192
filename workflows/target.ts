import { condition } from "@temporalio/workflow";
import type { Failure } from "./checks.ts";
import type { Commit, Lane, Step } from "./contract.ts";
import type { Run } from "./run.ts";

/** Knows whether the target itself passes, so that no lane is blamed for it. */
export class Target {
  readonly #run: Run;
  #failure: Failure | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  /** Checks the target beside the first lanes, and again on the backoff for as long as it is red. */
  async watch(): Promise<void> {
    const { state, rules, waits, checks } = this.#run;
    while (rules.check) {
      await condition(
        () => state.target.red !== null || (!state.target.checked && state.lanes.some(({ begun }) => begun)),
      );
      const recheck = "target" in state.waits;
      await waits.sitOut("target");
      const landed = state.landed.length;
      const tip = await this.#run.persist("tip", "Read the target", (act) => act.readTarget(null));
      const failure = recheck ? await checks.failureOf(tip, []) : await this.#failureOf(tip);
      state.target.checked = true;
      if (!failure || state.landed.length > landed) this.passed();
      else {
        this.#condemn(tip, failure);
        const reason = `the target is red, so no lane is blamed (see: abcd check); ${failure.reason}`;
        waits.meet("target", { kind: failure.role === "setup" ? "outage" : "queue", reason });
      }
    }
  }

  passed(): void {
    this.#run.state.target = { checked: true, red: null };
    this.#run.waits.end("target");
  }

  /**
   * What a failed check of a lane's `commit` means: undefined where the lane is not to blame, because its `base` fails
   * too. Before a lane is handed back, or blamed for `setup`, both are tried afresh.
   */
  async judge(lane: Lane, failed: Failure, commit: Commit, base: Commit): Promise<Step | undefined> {
    const { checks, rules } = this.#run;
    const afresh = failed.role === "setup" || lane.rounds >= rules.fixRounds;
    if (afresh) checks.forget(base);
    if (await this.#failureOf(base)) return undefined;
    const failure = afresh ? await checks.failureOf(commit, [lane.issue]) : failed;
    if (!failure) return { is: "passed" };
    const { issue } = lane;
    await this.#run.persist(issue, `Keep the failed check of ${issue}`, (act) =>
      act.noteFailedCheck({ issue, key: failure.key }),
    );
    return { is: "sent-back", cause: "check", reason: failure.reason };
  }

  /** A failure is run once more before it condemns. The tree that `watch` is already looking after is not run again. */
  async #failureOf(commit: Commit): Promise<Failure | undefined> {
    const { checks, state } = this.#run;
    const known = (): Failure | undefined => (state.target.red === commit.tree ? this.#failure : undefined);
    const failure =
      known() ?? ((await checks.failureOf(commit, [])) && (known() ?? (await checks.failureOf(commit, []))));
    if (failure) this.#condemn(commit, failure);
    return failure;
  }

  #condemn({ tree }: Commit, failure: Failure): void {
    this.#run.state.target.red = tree;
    this.#failure = failure;
  }
}
