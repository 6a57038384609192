/** An open issue, as a lane needs it. */
export interface Issue {
  id: string;
  title: string;
  /** All that an agent is told of the issue. */
  text: string;
  /** Changes when the issue is edited, which lifts a hand-back. For a record, its blob id. */
  revision: string;
  /** The paths that its claim names. */
  footprint: string[];
}

/** What a drain does with one open issue, and why. */
export interface Disposition extends Omit<Issue, "text"> {
  outcome: "eligible" | "skipped" | "handback" | "ineligible" | "unreadable";
  rule: string;
  reason: string;
  /** The open issues that it waits for. */
  blockedBy: string[];
}

export interface Resolution {
  summary: string;
  impact: "additive" | "breaking" | "fix" | "internal";
  grounds: string;
}

/** Where issues come from. `commit` is always one of the target's. Every method may be called twice. */
export interface Source {
  /** Every open issue: the eligible ones first, in the order to take them. */
  survey(commit: string): Promise<Disposition[]>;
  /** Undefined once the issue is finished. */
  read(id: string, commit: string): Promise<Issue | undefined>;
  /** Writes into a worktree, which is based on `commit`, whatever must land with the fix. */
  resolve(id: string, commit: string, worktree: string, resolution: Resolution): Promise<void>;
  /** Whether a path is the issue's own record, rather than part of its fix. */
  owns(id: string, path: string): boolean;
  /** For a source that keeps an issue's status outside the repository. */
  landed?(id: string, commit: string): Promise<void>;
  handedBack?(id: string, kind: string, reason: string): Promise<void>;
  lift?(id: string): Promise<void>;
}
