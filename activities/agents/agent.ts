type Role = "implementer" | "reviewer" | "probe";
export type Billing = "subscription" | "api-key";
export type Environment = Record<string, string>;

/** What a launch's commands and file tools may reach. Paths are absolute and real; of two, the longer one decides. */
export interface Wall {
  /** All that may be written: the worktree (not for a reviewer), and the drain's temporary and cache folders. */
  writable: string[];
  /** What may not be read. Everything else may. */
  hidden: string[];
  /** What may be read although it lies in something hidden, as may all that is writable. */
  readable: string[];
  /** As the setting has it: `example.com`, `*.example.com`, `localhost:5432`. Nothing else may be reached. */
  network: string[];
  /** For commands: where the caches and temporary files are. */
  env: Environment;
  /** Variables of the CLI's own, such as its login, that its commands may not see. */
  withheld: string[];
}

/** What a launch asks of an agent CLI. The brief goes on stdin. */
export interface AgentRequest {
  role: Role;
  model: string | undefined;
  billing: Billing;
  /** The conversation to continue. */
  conversation: string | undefined;
  /** The launch's own private folder, for any file that the CLI must be given. */
  folder: string;
  /** Undefined with `sandbox: false`, for a probe, and where a launch is only being read. */
  wall?: Wall | undefined;
}

/** Something that is waited out. Reasons are one short line with no secret in it. */
export type Trouble =
  | { kind: "limit"; reason: string; resetsAt: number | null }
  /** `suspect`: a 429 that names no limit. */
  | { kind: "outage"; reason: string; suspect?: boolean }
  /** `refusal`: no login, or a CLI that cannot run as asked. On a run's first launch that ends the run. */
  | { kind: "account"; reason: string; refusal?: boolean };

/** What a launch came to. */
export type Outcome =
  /** `result` is not validated yet. `limit`: it arrived on paid overage, so nothing more may start. */
  | { kind: "done"; result: unknown; limit?: Trouble & { kind: "limit" } }
  | Trouble
  | { kind: "hang" | "failed"; reason: string }
  /** The conversation that was to be continued is gone or too long. */
  | { kind: "forgotten" };

/** How a launch's process ended. */
export interface Exit {
  /** Null when it left no status: it was ended by the runner, or by a reboot. */
  code: number | null;
  /** `deadline`: killed as hung. `runner`: ended because of `Progress.finished` or `Progress.mustEnd`. */
  endedBy: "deadline" | "runner" | null;
  /** The start of its stderr. */
  stderr: string;
  /** When it ended; a reset such as "8am" is read from here. */
  at: number;
}

/** What a stream has shown so far. */
export interface Progress {
  conversation?: string;
  model?: string;
  version?: string;
  /** The model has answered without an error, and not on paid overage. */
  answered: boolean;
  /** A final result has arrived, so the process has nothing left to do. */
  finished: boolean;
  /** It shows paid overage, another model, a key that it should not have, or retries that would hide an outage. */
  mustEnd: boolean;
  tokens: { input: number; output: number };
}

/** Reads one launch's events in order, in constant memory. */
export interface StreamReader {
  readonly progress: Progress;
  read(line: string): void;
  outcome(exit: Exit): Outcome;
}

/** An agent CLI. */
export interface Agent {
  /** For the `Assisted-by` trailer. */
  vendor: string;
  /** The person's variables that the CLI needs for its login and settings under this billing. */
  variables(billing: Billing): string[];
  /** What would refuse a run (not installed, not logged in), each with its mend. Makes no model request. */
  problems(billing: Billing, environment: Environment): Promise<string[]>;
  /** Proves that the CLI's own confinement holds here, where it relies on that. Runs at each start, so it is quick. */
  wallProblems?(environment: Environment): Promise<string[]>;
  /** `env` is added to `environment`, which is the allow-listed one. */
  command(request: AgentRequest, environment: Environment): Promise<{ argv: string[]; env: Environment }>;
  reader(request: AgentRequest): StreamReader;
  /** One line of its stream as a person would read it, such as "Edit src/app.ts"; empty where there is nothing to tell. */
  describe(line: string): string[];
}
