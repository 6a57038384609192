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

export function missingVariablesObstacle(names: string[]): Obstacle {
  const mend = "set it and type: abcd resume";
  return new Obstacle("account", `the run began with ${names.join(", ")} set, and no value is ever stored; ${mend}`);
}
