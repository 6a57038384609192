/** Thrown by an activity to be waited out. Any other error is waited out too, as an `outage`. */
export class Obstacle extends Error {
  readonly kind: "outage" | "account" | "queue";
  /** When the other side said that it would clear. */
  readonly resetsAt: number | null;

  constructor(kind: Obstacle["kind"], reason: string, resetsAt: number | null = null) {
    super(reason);
    this.kind = kind;
    this.resetsAt = resetsAt;
  }
}
