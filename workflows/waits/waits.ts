import type { Wait } from "../contract.ts";
import type { Run } from "../run.ts";
import { afterLook, afterReport, type Moment, type Trouble } from "./policy.ts";

/** These go on until a person acts. */
const NEEDS_PERSON = ["target", "landing", "machine"];

/** The waits that stand, each under the name of the lane or the part of the run that owns it. */
export class Waits {
  readonly #run: Run;

  constructor(run: Run) {
    this.#run = run;
  }

  /** Starts a wait, or carries it on after a look. */
  meet(owner: string, trouble: Trouble): Wait {
    return this.#set(owner, afterLook(this.#run.state.waits[owner], trouble, this.#moment()));
  }

  /** Starts a wait, or adds to it what someone who was not looking ran into. */
  report(owner: string, trouble: Trouble): Wait {
    const standing = this.#run.state.waits[owner];
    return standing ? this.#set(owner, afterReport(standing, trouble, this.#moment())) : this.meet(owner, trouble);
  }

  /** Returns when it is time to look again, or the wait has ended. */
  async sitOut(owner: string, trouble?: Trouble, early: () => boolean = () => false): Promise<void> {
    const { waits } = this.#run.state;
    if (trouble) this.meet(owner, trouble);
    for (let wait = waits[owner]; wait && Date.now() < wait.nextLook && !early(); wait = waits[owner]) {
      const standing = wait;
      const summary = `Wait out the ${wait.kind}: ${wait.reason.slice(0, 100).replace(/[^\w ,.:;'·/-]/g, "")}`;
      await this.#run.sleepUntil(wait.nextLook, summary, () => waits[owner] !== standing || early());
    }
  }

  end(owner: string): void {
    const wait = this.#run.state.waits[owner];
    if (!wait) return;
    delete this.#run.state.waits[owner];
    this.#run.tell({ event: "wait-ended", owner, kind: wait.kind, since: wait.since });
  }

  wake(): void {
    const { waits } = this.#run.state;
    for (const [owner, wait] of Object.entries(waits)) waits[owner] = { ...wait, nextLook: Date.now() };
  }

  #set(owner: string, wait: Wait): Wait {
    const previous = this.#run.state.waits[owner];
    this.#run.state.waits[owner] = wait;
    this.#run.checkpoint.touch();
    const isNew = previous?.kind !== wait.kind;
    if (isNew || previous.resetsAt !== wait.resetsAt || gist(previous.reason) !== gist(wait.reason)) {
      this.#run.tell(
        { event: "wait", owner, ...wait },
        isNew && (wait.kind === "account" || NEEDS_PERSON.includes(owner)),
      );
    }
    return wait;
  }

  #moment(): Moment {
    return { now: Date.now(), bounded: this.#run.bounded, waits: this.#run.rules.waits };
  }
}

/** A reason that differs only in its timings and request ids is no change. */
const gist = (reason: string): string => reason.replace(/\S*\d\S*/g, "").slice(0, 80);
