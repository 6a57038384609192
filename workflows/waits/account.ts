import type { Answer, Launch, Verdict, Wait } from "../contract.ts";
import { launch } from "../launch.ts";
import type { Run } from "../run.ts";
import { Semaphore } from "../semaphore.ts";
import { recordEvidence } from "./evidence.ts";
import { givesUpAt, type Trouble } from "./policy.ts";

/** After this many, the lane's own launch asks instead, so that a broken probe cannot cost a week. */
const BROKEN_PROBES = 3;

export type Attempt = Verdict & { key: string };
/** With `untilAnswer` it comes back at the model's first answer; called again, it follows the same launch. */
type Follow = (untilAnswer: boolean) => Promise<Attempt>;

/** The account is shared, so its wait is too: no agent starts during it, and one probe or one lane asks for all. */
export class Account {
  readonly #run: Run;
  readonly #turns = new Semaphore(1);
  #probing: Promise<Answer["kind"]> | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  /** Follows a launch once the account allows one. `excused`: it hung or failed, but the account is why. */
  async admit(running: Launch | null, follow: Follow): Promise<Attempt & { excused: boolean }> {
    let look: Attempt | undefined;
    if (!running) look = await this.#waitOut(follow);
    else if (running.startedAt > (this.#wait?.since ?? Infinity)) look = await this.#ask(follow);
    if (look && look.kind !== "answered") return { ...look, excused: await this.#excuses(look, true) };

    if (!running) this.#run.spawn(() => recordEvidence(this.#run, { event: "resumed" }));
    const attempt = await follow(false);
    await this.#learn(attempt, false);
    return { ...attempt, excused: await this.#excuses(attempt, false) };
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
    if (look.kind === "answered" || (look.kind === "done" && !look.limit)) await this.#renewed();
    else await this.#learn(look, true);
    return look;
  }

  async #learn(attempt: Attempt, isLook: boolean): Promise<void> {
    const { account } = this.#run.state;
    const { key, kind } = attempt;
    if (kind === "account" && attempt.refusal && !account.launched) return this.#run.end("refused", attempt.reason);
    if (kind !== "needless" && kind !== "interrupted") account.launched = true;
    const failed = kind === "hang" || kind === "failed";
    const trouble =
      kind === "done"
        ? attempt.limit
        : kind === "limit" || kind === "outage" || kind === "account"
          ? attempt
          : undefined;
    const wait = trouble
      ? this.#run.waits[isLook ? "meet" : "report"]("account", trouble)
      : failed && isLook && this.#stillStands();
    if (trouble?.kind === "limit")
      await recordEvidence(this.#run, { event: "limit", key, reset: trouble.resetsAt }, "limit");
    else if (failed || trouble) {
      const suspect = failed || (kind === "outage" && attempt.suspect);
      await recordEvidence(this.#run, { event: "failure", key }, suspect ? "suspect" : undefined);
    }
    if (wait) await this.#decided(wait);
  }

  /** Under the bound, a hang or a failure may be a limit in disguise. */
  async #excuses({ kind }: Attempt, isLook: boolean): Promise<boolean> {
    if (kind !== "hang" && kind !== "failed") return false;
    const excused =
      this.#run.bounded &&
      ((!isLook && this.#wait !== undefined) || ["limit", "outage", "account"].includes(await this.#probe()));
    if (!excused) await recordEvidence(this.#run, { event: "decided", decided: "count an attempt" });
    return excused;
  }

  #probe(): Promise<Answer["kind"]> {
    this.#probing ??= this.#sendProbe().finally(() => {
      this.#probing = undefined;
    });
    return this.#probing;
  }

  async #sendProbe(): Promise<Answer["kind"]> {
    const run = this.#run;
    const waited = this.#wait !== undefined;
    const follow = (key: string): Promise<Answer> =>
      run.persist("probe", "Probe the account", (act) => act.probe({ key }));
    const answer = await launch(run, { role: "probe", issues: [], holder: { launch: null }, follow });
    const { key, kind } = answer;
    const { account } = run.state;
    if (kind !== "interrupted")
      account.brokenProbes = kind === "hang" || kind === "failed" ? account.brokenProbes + 1 : 0;

    if (kind === "done") {
      await recordEvidence(run, { event: "probe", key, answer: "renewed" });
      if (waited) await this.#renewed();
      return kind;
    }
    const trouble: Trouble | undefined =
      kind === "limit" || kind === "account" || (kind === "outage" && !this.#wait) ? answer : undefined;
    const wait = trouble ? run.waits.meet("account", trouble) : this.#stillStands();
    if (kind === "limit")
      await recordEvidence(run, { event: "probe", key, answer: "limited", reset: answer.resetsAt }, "limit");
    else await recordEvidence(run, { event: "probe", key, answer: "no answer" });
    if (wait) await this.#decided(wait);
    return kind;
  }

  /** A look that told nothing leaves the wait as it was, and moves the next look on. */
  #stillStands(): Wait | undefined {
    return this.#wait && this.#run.waits.meet("account", this.#wait);
  }

  async #renewed(): Promise<void> {
    this.#run.waits.end("account");
    this.#run.state.account.brokenProbes = 0;
    await recordEvidence(this.#run, { event: "resumed" });
  }

  #decided(wait: Wait): Promise<void> {
    const { bounded, rules, orders } = this.#run;
    const givesUp = !bounded && givesUpAt(wait, rules.waits.patience, orders.sleeps) <= wait.nextLook;
    const decided = givesUp ? "end the run" : this.#asksByProbe ? "probe" : "own launch";
    return recordEvidence(this.#run, { event: "decided", decided, reset: wait.resetsAt, nextLook: wait.nextLook });
  }
}
