import type { Entry } from "../../../activities/run/journal.ts";
import type { Rules } from "../../../activities/run/keeping.ts";
import { initialState } from "../../../activities/run/state.ts";
import { DEFAULTS } from "../../../activities/settings/resolve.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** How long the model takes to answer or refuse. */
export const LATENCY = 2 * SECOND;

/**
 * `held`: other drains hold every issue. `offline`: origin is out of reach. `raced`: the target moves before each push.
 * `names`: the reset that a limit gives.
 */
export interface Spell {
  kind: "limit" | "outage" | "account" | "held" | "offline" | "raced";
  from: number;
  to: number;
  names?: number;
}

/** Times count from the start of the run. */
export interface Scenario {
  until?: number;
  issues?: number;
  /** One activity in this many goes through the server's task queue. The rest run locally, which is far quicker. */
  queueEvery?: number;
  rules?: Partial<Rules>;
  spells?: Spell[];
  /** How long a launch takes, by role. */
  takes?: Record<string, number>;
  /** What a launch comes to, whatever the account would say. */
  fault?(launch: Launched, world: World): "hang" | "failed" | undefined | false;
  /** What the person, the machine or another drain does. The workflow is signalled after each, as by the worker. */
  events?: { at: number; act(world: World): void }[];
}

export interface Launched {
  key: string;
  role: string;
  issue?: string;
  conversation?: string;
  startedAt: number;
  endsAt: number;
  answered: boolean;
  outcome: { kind: string; reason?: string; resetsAt?: number | null };
}

/** Everything outside the workflow, and a record of what the workflow did to it. */
export class World {
  now = 0;
  readonly rules: Rules;
  readonly news;
  state;
  readonly open: Set<string>;
  /** When each of this run's claims ends. */
  readonly claims = new Map<string, number>();
  /** Issues whose claims are renewed for a day, as those of pull requests are. */
  readonly longClaims = new Set<string>();
  readonly launches: Launched[] = [];
  readonly journal: Entry[] = [];
  readonly evidence = { limit: [] as object[], suspect: [] as object[] };
  readonly looksForWork: number[] = [];
  readonly stateSizes: { at: number; bytes: number }[] = [];
  /** Each time that something which must never happen did. */
  readonly breaches: string[] = [];
  readonly scenario: Scenario;

  constructor(scenario: Scenario) {
    const { until = null, issues = 1, rules } = scenario;
    this.scenario = scenario;
    this.rules = {
      ...DEFAULTS,
      land: "merge",
      check: true,
      setup: false,
      notify: false,
      watch: false,
      max: null,
      ...rules,
    };
    this.news = { until, stop: null, wokenAt: 0, retried: {}, sleeps: [] };
    this.state = initialState([], until);
    this.open = new Set(Array.from({ length: issues }, (_, index) => `iss-${index + 1}`));
  }

  advance(to: number): void {
    this.now = to;
    for (const [issue, end] of this.claims) {
      if (end > to) continue;
      this.breaches.push(`the claim on ${issue} lapsed at ${end}`);
      this.claims.delete(issue);
    }
  }

  /** Claims lapse while the machine sleeps, and that is no breach. */
  sleep(length: number): void {
    this.news.sleeps.push({ from: this.now, to: this.now + length });
    this.now += length;
    for (const [issue, end] of this.claims) if (end <= this.now) this.claims.delete(issue);
  }

  /** Another drain takes the issue and finishes it. */
  takeOver(issue: string): void {
    this.open.delete(issue);
    this.claims.delete(issue);
  }

  during(kind: Spell["kind"]): boolean {
    return (this.scenario.spells ?? []).some(
      (spell) => spell.kind === kind && spell.from <= this.now && this.now < spell.to,
    );
  }

  /** The launch under this key, started now unless it has been. */
  launch(asked: Pick<Launched, "key" | "role" | "issue" | "conversation">): Launched {
    const known = this.launches.find(({ key }) => key === asked.key);
    if (known) return known;
    const { now, scenario } = this;
    const { role, issue } = asked;
    const twin = this.launches.find(
      (other) => other.endsAt > now && role !== "check" && other.role !== "check" && other.issue === issue,
    );
    if (twin) this.breaches.push(`${asked.key} was started beside ${twin.key}`);
    if (issue && !this.claims.has(issue)) this.breaches.push(`${asked.key} was started with no claim`);

    const takes = {
      implementer: 40 * MINUTE,
      reviewer: 10 * MINUTE,
      check: 5 * MINUTE,
      probe: LATENCY,
      ...scenario.takes,
    };
    const launch = { ...asked, startedAt: now, endsAt: now + takes[role], answered: true, outcome: { kind: "done" } };
    const lastRequest = launch.endsAt - LATENCY;
    const spell = scenario.spells
      ?.filter(
        ({ kind, from, to }) => role !== "check" && OF_THE_ACCOUNT.includes(kind) && from <= lastRequest && now < to,
      )
      .sort((one, other) => one.from - other.from)[0];
    const fault = scenario.fault?.(launch, this);
    if (fault) {
      const outcome = { kind: fault, reason: `it ${fault}` };
      Object.assign(launch, { outcome, answered: false, endsAt: fault === "hang" ? Infinity : now + LATENCY });
    } else if (spell) {
      const outcome = { kind: spell.kind, reason: `the ${spell.kind}`, resetsAt: spell.names ?? null };
      Object.assign(launch, { outcome, answered: spell.from > now, endsAt: Math.max(now, spell.from) + LATENCY });
    }
    this.launches.push(launch);
    return launch;
  }

  launchesOf(...roles: string[]): Launched[] {
    return this.launches.filter(({ role }) => roles.includes(role));
  }

  told(event: Entry["event"]) {
    return this.journal.filter((entry) => entry.event === event);
  }
}

const OF_THE_ACCOUNT = ["limit", "outage", "account"];
