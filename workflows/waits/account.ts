import { condition } from "@temporalio/workflow";
import type { Answer, Launch, Verdict, Wait } from "../contract.ts";
import { launch } from "../launch.ts";
import type { Run } from "../run.ts";
import { Semaphore } from "../semaphore.ts";
import { Evidence } from "./evidence.ts";
import { givesUpAt } from "./policy.ts";

/** After this many, the lane's own launch asks instead, so that a broken probe cannot cost a week. */
const BROKEN_PROBES = 3;

export type Attempt = Verdict & { key: string };
/** With `untilAnswer` it comes back at the model's first answer; called again, it follows the same launch. */
type Follow = (untilAnswer: boolean) => Promise<Attempt>;

/** The account is shared, so its wait is too: no agent starts during it, and one probe or one lane asks for all. */
export class Account {
  readonly evidence: Evidence;
  /** Whether a probe has been asked for and has not come back. */
  probing = false;
  readonly #run: Run;
  readonly #turns = new Semaphore(1);
  #answer: Answer["kind"] | undefined;

  constructor(run: Run) {
    this.#run = run;
    this.evidence = new Evidence(run);
  }

  /** Follows a launch once the account allows one. `spent`: it hung or failed, and the account is not why. */
  async admit(running: Launch | null, follow: Follow): Promise<Attempt & { spent: boolean }> {
    let look: Attempt | undefined;
    if (!running) look = await this.#waitOut(follow);
    else if (running.startedAt > (this.#wait?.since ?? Infinity))
      look = await this.#turns.hold(() => this.#ask(follow));
    if (look && look.kind !== "answered") return { ...look, spent: await this.#counts(look, true) };

    if (!running) this.evidence.record({ event: "resumed" });
    const attempt = await follow(false);
    this.#learn(attempt, false);
    return { ...attempt, spent: await this.#counts(attempt, false) };
  }

  /** A probe is the run's, so it goes on when the lane that asked for it is stopped. */
  async serveProbes(): Promise<never> {
    const run = this.#run;
    const follow = (key: string): Promise<Answer> =>
      run.persist("probe", "Probe the account", (act) => act.probe({ key }));
    while (true) {
      await condition(() => this.probing);
      const waited = this.#wait !== undefined;
      const answer = await launch(run, { role: "probe", issues: [], holder: { launch: null }, follow });
      this.#hear(answer, waited);
      this.#answer = answer.kind;
      this.probing = false;
    }
  }

  get #wait(): Wait | undefined {
    return this.#run.state.waits.account;
  }

  get #asksByProbe(): boolean {
    return this.#run.bounded && this.#wait?.kind === "limit" && this.#run.state.account.brokenProbes < BROKEN_PROBES;
  }

  /** Returns when the wait is over, or with what the lane's own launch found when it was its turn to ask. */
  async #waitOut(follow: Follow): Promise<Attempt | undefined> {
    while (this.#wait) {
      const look = await this.#turns.hold(async () => {
        await this.#run.waits.sitOut("account");
        if (this.#asksByProbe) await this.#probe();
        else if (this.#wait) return this.#ask(follow);
        return undefined;
      });
      if (look) return look;
    }
    return undefined;
  }

  async #ask(follow: Follow): Promise<Attempt> {
    const look = await follow(true);
    if (look.kind === "answered" || (look.kind === "done" && !look.limit)) this.#renewed();
    else this.#learn(look, true);
    return look;
  }

  async #probe(): Promise<Answer["kind"] | undefined> {
    this.probing = true;
    await condition(() => !this.probing);
    return this.#answer;
  }

  /** Under the bound, a hang or a failure may be a limit in disguise. */
  async #counts({ kind }: Attempt, isLook: boolean): Promise<boolean> {
    if (!isFailure(kind)) return false;
    if (this.#run.bounded) {
      if (this.#wait && !isLook) return false;
      const answer = await this.#probe();
      if (answer !== "done" && !isFailure(answer)) return false;
    }
    this.evidence.record({ event: "decided", decided: "count an attempt" });
    return true;
  }

  #learn(attempt: Attempt, isLook: boolean): void {
    const { state, waits } = this.#run;
    const { key, kind } = attempt;
    if (kind === "account" && attempt.refusal && !state.account.launched) this.#run.end("refused", attempt.reason);
    if (state.ending || kind === "needless" || kind === "interrupted") return;
    state.account.launched = true;

    const isTrouble = kind === "limit" || kind === "outage" || kind === "account";
    const trouble = kind === "done" ? attempt.limit : isTrouble ? attempt : undefined;
    const suspect = isFailure(kind) || (kind === "outage" && attempt.suspect);
    if (trouble?.kind === "limit") this.evidence.record({ event: "limit", key, reset: trouble.resetsAt }, "limit");
    else if (suspect || trouble) this.evidence.record({ event: "failure", key }, suspect ? "suspect" : undefined);
    if (trouble) this.#decided(waits[isLook ? "meet" : "report"]("account", trouble));
    else if (isLook && isFailure(kind)) this.#stillStands();
  }

  /** An answer ends only a wait that stood when the probe was sent. */
  #hear(answer: Answer & { key: string }, waited: boolean): void {
    const { state, waits } = this.#run;
    const { key, kind } = answer;
    if (kind !== "interrupted") state.account.brokenProbes = isFailure(kind) ? state.account.brokenProbes + 1 : 0;
    if (kind === "limit")
      this.evidence.record({ event: "probe", key, answer: "limited", reset: answer.resetsAt }, kind);
    else this.evidence.record({ event: "probe", key, answer: kind === "done" ? "renewed" : "no answer" });

    if (kind === "limit" || kind === "account" || (kind === "outage" && !this.#wait))
      this.#decided(waits.meet("account", answer));
    else if (waited && kind === "done") this.#renewed();
    else if (waited) this.#stillStands();
  }

  /** A look that told nothing leaves the wait as it was, and moves the next look on. */
  #stillStands(): void {
    if (this.#wait) this.#decided(this.#run.waits.meet("account", this.#wait));
  }

  #renewed(): void {
    this.#run.waits.end("account");
    this.#run.state.account.brokenProbes = 0;
    this.evidence.record({ event: "resumed" });
  }

  #decided(wait: Wait): void {
    const { bounded, rules, orders } = this.#run;
    const givesUp = !bounded && givesUpAt(wait, rules.waits.patience, orders.sleeps) <= wait.nextLook;
    const decided = givesUp ? "end the run" : this.#asksByProbe ? "probe" : "own launch";
    this.evidence.record({ event: "decided", decided, reset: wait.resetsAt, nextLook: wait.nextLook });
  }
}

const isFailure = (kind: string | undefined): boolean => kind === "hang" || kind === "failed";
