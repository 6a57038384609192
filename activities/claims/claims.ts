import { makeCommit } from "../git/commits.ts";
import { readObject } from "../git/objects.ts";
import type { Upstream } from "../git/upstream.ts";
import { writeObject } from "../git/write-object.ts";
import { Obstacle } from "../obstacle.ts";
import type { Issue } from "../sources/source.ts";
import { type Claim, formatClaim, LONGEST_CLAIM, parseClaim } from "./format.ts";
import { isHeldElsewhere, standings, type Viewer } from "./standing.ts";

const RACES = 4;

interface Claimant {
  root: string;
  holder: string;
  copy: string;
  lease: number;
}

/** What to put on a claim's tip: a new act, nothing at all, or (undefined) no change. */
type Decision = (current: Claim | undefined) => Claim | "delete" | undefined;

/** This checkout's leases on issues. Every change is a compare-and-swap, decided again after a lost race. */
export class Claims {
  readonly #me: Claimant;
  readonly #upstream: Upstream;
  readonly #changes = new Map<string, Promise<unknown>>();
  #parsed = new Map<string, Claim>();
  #emptyTree: string | undefined;

  constructor(me: Claimant, upstream: Upstream) {
    this.#me = me;
    this.#upstream = upstream;
  }

  async all(): Promise<Map<string, Claim>> {
    const tips = [...(await this.#upstream.claims())];
    const read = await Promise.all(tips.map(async ([name, tip]) => ({ name, tip, claim: await this.#read(tip) })));
    this.#parsed = new Map(read.map(({ tip, claim }) => [tip, claim]));
    return new Map(read.map(({ name, claim }) => [name, claim]));
  }

  async standings(): Promise<ReturnType<typeof standings>> {
    return standings(await this.all(), this.#viewer());
  }

  /** The names of the claims that other copies hold now. */
  async heldElsewhere(): Promise<string[]> {
    return [...(await this.all())].filter(([, claim]) => isHeldElsewhere(claim, this.#viewer())).map(([name]) => name);
  }

  async isTaken(name: string): Promise<boolean> {
    const tip = await this.#upstream.claim(name);
    return tip !== undefined && isHeldElsewhere(await this.#read(tip), this.#viewer());
  }

  /**
   * Takes or renews a claim, and says when it ends; null where another has the issue or has handed it back. A
   * `renewal` that comes after its lane has closed brings nothing back.
   */
  async hold(issue: Issue, { long = false, renewal = false } = {}): Promise<number | null> {
    let expiresAt: number | null = null;
    await this.#change(issue.id, (current) => {
      const closed = renewal && (!current || (current.released && current.copy === this.#me.copy));
      const lost =
        current && (isHeldElsewhere(current, this.#viewer()) || current.handedBack?.revision === issue.revision);
      const lease = long ? LONGEST_CLAIM - 1000 : this.#me.lease;
      expiresAt = closed || lost ? null : Math.ceil((Date.now() + lease) / 1000) * 1000;
      return expiresAt === null ? undefined : { ...this.#act(issue.footprint), expiresAt, released: false };
    });
    return expiresAt;
  }

  async release(id: string, handedBack?: Claim["handedBack"]): Promise<void> {
    await this.#change(id, (current) =>
      current?.copy === this.#me.copy && !current.released
        ? { ...this.#act(current.footprint), handedBack }
        : undefined,
    );
  }

  /** For an issue that is finished, whoever holds it. */
  async remove(id: string): Promise<void> {
    await this.#change(id, (current) => current && "delete");
  }

  /** Says whether there was a hand-back to lift. */
  lift(id: string): Promise<boolean> {
    return this.#change(id, (current) => current?.handedBack && this.#act(current.footprint));
  }

  /** One change at a time for each claim, or a renewal and a release could go out in one push. */
  #change(name: string, decide: Decision): Promise<boolean> {
    const change = Promise.allSettled([this.#changes.get(name)]).then(() => this.#swap(name, decide));
    this.#changes.set(name, change);
    return change.finally(() => this.#changes.get(name) === change && this.#changes.delete(name));
  }

  async #swap(name: string, decide: Decision): Promise<boolean> {
    for (let race = 0; race < RACES; race++) {
      const from = await this.#upstream.claim(name);
      const next = decide(from ? await this.#read(from) : undefined);
      if (!next) return false;
      const to = next === "delete" ? undefined : await this.#commit(name, next, from);
      const moved = await this.#upstream.swap({ name, from, to });
      if (moved === "moved") return true;
      if (moved === "raced") await this.#upstream.refresh();
      else if (next === "delete") return this.#swap(name, (current) => (current?.released ? undefined : this.#act([])));
      else throw new Obstacle("queue", `origin refuses the claim on ${name}: ${moved.refused}`);
    }
    throw new Obstacle("queue", `the claim on ${name} keeps changing`);
  }

  /** A release, as of now. */
  #act(footprint: string[]): Claim {
    const { holder, copy } = this.#me;
    return { holder, copy, footprint, claimedAt: Date.now(), expiresAt: Date.now(), released: true };
  }

  async #commit(name: string, claim: Claim, parent: string | undefined): Promise<string> {
    const { root } = this.#me;
    this.#emptyTree ??= await writeObject(root, "tree", "");
    const commit = { tree: this.#emptyTree, parents: parent ? [parent] : [], message: formatClaim(name, claim) };
    return (await makeCommit(root, commit)).id;
  }

  async #read(tip: string): Promise<Claim> {
    return this.#parsed.get(tip) ?? parseClaim((await readObject(this.#me.root, tip))?.body.toString() ?? "");
  }

  #viewer(): Viewer {
    return { copy: this.#me.copy, lease: this.#me.lease, now: Date.now() };
  }
}
