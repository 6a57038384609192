/** One compare-and-swap of a claim. Undefined is a ref that does not exist. */
export interface Swap {
  name: string;
  from: string | undefined;
  to: string | undefined;
}

/** `raced`: someone else moved the ref first. A refusal is the other side's own words. */
export type Moved = "moved" | "raced" | { refused: string };

/** Where the target and the claims live: origin, or with none the repository itself. */
export interface Upstream {
  /** Learns what others have done, unless that was asked within the last `maxAge` milliseconds. */
  refresh(maxAge?: number): Promise<void>;
  /** The target's commit, as last learnt. */
  tip(): Promise<string>;
  /** Each claim's commit by name, as last learnt. */
  claims(): Promise<ReadonlyMap<string, string>>;
  claim(name: string): Promise<string | undefined>;
  swap(swap: Swap): Promise<Moved>;
  /** Fast-forwards the target. */
  advance(from: string, to: string): Promise<Moved>;
}
