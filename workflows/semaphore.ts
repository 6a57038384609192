import { condition } from "@temporalio/workflow";

/** Places, given out in the order that they were asked for. */
export class Semaphore {
  readonly #size: number;
  /** The first `size` hold a place. */
  readonly #line: object[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  /** Joins the line at once and runs `task`, which calls `turn` when it needs its place. */
  async join<T>(task: (turn: () => Promise<void>) => Promise<T>): Promise<T> {
    const ticket = {};
    this.#line.push(ticket);
    try {
      return await task(() => condition(() => this.#line.indexOf(ticket) < this.#size));
    } finally {
      this.#line.splice(this.#line.indexOf(ticket), 1);
    }
  }

  hold<T>(task: () => Promise<T>): Promise<T> {
    return this.join((turn) => turn().then(task));
  }
}
