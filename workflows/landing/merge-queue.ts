import { condition } from "@temporalio/workflow";
import { named } from "../closer.ts";
import type { Commit, Lane, Step } from "../contract.ts";
import type { Run } from "../run.ts";
import type { Landing } from "./landing.ts";

const LOST_RACES = 3;

interface Place {
  lane: Lane;
  step?: Step;
  /** The red target on which it failed alone. It is not tried alone again until that changes. */
  failedOn?: string | null;
}

/** Moves the target only to trees that have passed. Ready lanes are checked together, and a failing batch is split. */
export class MergeQueue implements Landing {
  readonly #run: Run;
  #places: Place[] = [];
  #lostRaces = 0;

  constructor(run: Run) {
    this.#run = run;
  }

  room(): number {
    return this.#places.length >= 2 * this.#run.rules.lanes ? 0 : Infinity;
  }

  async land(lane: Lane): Promise<Step> {
    const place: Place = { lane };
    this.#places.push(place);
    await condition(() => place.step !== undefined);
    return place.step as Step;
  }

  async serve(): Promise<never> {
    while (true) {
      await condition(() => this.#hasWork());
      await this.#landBatch([...this.#places]);
      if (this.#lostRaces >= LOST_RACES && this.#hasWork()) {
        await this.#run.waits.sitOut("races", {
          kind: "queue",
          reason: "the target keeps moving before a checked tree can land",
        });
      } else this.#run.waits.end("races");
    }
  }

  async #landBatch(places: Place[]): Promise<void> {
    const [only, second] = places;
    if (!only || (!second && this.#isParked(only))) return;
    const run = this.#run;
    const lanes = places.map(({ lane }) => lane);
    const { tip, stacked, settled } = await run.persist("landing", `Stack ${named(lanes)} on the target`, (act) =>
      act.stackLanes(lanes.map(({ issue }) => issue)),
    );
    for (const { issue, step } of settled) this.#settle(issue, step);
    const top = stacked.at(-1)?.commit;
    if (!top) return;

    const batch = places.filter(({ lane }) => stacked.some(({ issue }) => issue === lane.issue));
    const failure = await run.checks.failureOf(
      top,
      batch.map(({ lane }) => lane.issue),
    );
    const [alone] = batch;
    if (!failure) return this.#push(stacked, top);
    if (alone && batch.length === 1) {
      const step = await run.target.judge(alone.lane, failure, top, tip);
      if (!step) alone.failedOn = tip.tree;
      else if (step.is === "passed") await this.#push(stacked, top);
      else this.#settle(alone.lane.issue, step);
    } else {
      const half = Math.ceil(batch.length / 2);
      await this.#landBatch(batch.slice(0, half));
      await this.#landBatch(batch.slice(half));
    }
    // Those that conflicted with a lane that has not landed.
    await this.#landBatch(places.filter((place) => !place.step && !batch.includes(place)));
  }

  async #push(stacked: { issue: string; commit: Commit }[], top: Commit): Promise<void> {
    const summary = `Land ${named(stacked)}`;
    const pushed = await this.#run.persist("landing", summary, (act) => act.pushBatch({ commit: top.id }));
    this.#lostRaces = pushed === "landed" ? 0 : this.#lostRaces + 1;
    if (pushed === "stale") return;
    this.#run.target.passed();
    for (const { issue, commit } of stacked) this.#settle(issue, { is: "landed", commit: commit.id });
  }

  #settle(issue: string, step: Step): void {
    for (const place of this.#places) if (place.lane.issue === issue) place.step = step;
    this.#places = this.#places.filter((place) => !place.step);
  }

  #hasWork(): boolean {
    return this.#places.some((place) => !this.#isParked(place));
  }

  #isParked({ failedOn }: Place): boolean {
    return failedOn === this.#run.state.target.red;
  }
}
