import { condition } from "@temporalio/workflow";
import type { Activities, Lane } from "./contract.ts";
import type { Run } from "./run.ts";

/** Closes lanes whose fate is settled. Those that were settled in one step, as a batch is, close in one activity. */
export class Closer {
  readonly #run: Run;
  #next: { lanes: Lane[]; closed: Promise<void> } | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  close(lane: Lane): Promise<void> {
    this.#run.waits.end(`${lane.issue}-setup`);
    if (!this.#next) {
      const lanes: Lane[] = [];
      const closed = condition(() => true).then(() => {
        this.#next = undefined;
        return this.#run.persist(lane.issue, `Close ${named(lanes)}`, (act) => this.closeNow(act, lanes));
      });
      this.#next = { lanes, closed };
    }
    this.#next.lanes.push(lane);
    return this.#next.closed;
  }

  async closeNow({ closeLanes }: Activities, lanes: Lane[]): Promise<void> {
    const run = this.#run;
    await closeLanes(lanes.flatMap(({ issue, slot, fate }) => (fate ? { issue, slot, fate } : [])));
    run.state.lanes = run.state.lanes.filter((lane) => !lanes.includes(lane));
    run.changes += 1;
    run.checkpoint.touch();
  }
}

/** Lanes in an activity's summary, which has room for few. */
export const named = (lanes: { issue: string }[]): string =>
  lanes.length > 3 ? `${lanes.length} lanes` : lanes.map(({ issue }) => issue).join(", ");
