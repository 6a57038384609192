import { CancellationScope } from "@temporalio/workflow";
import type { Commit, Ran, State } from "./contract.ts";
import { launch } from "./launch.ts";
import type { Run } from "./run.ts";
import { Semaphore } from "./semaphore.ts";

const REMEMBERED = 100;

/** `key` names the launch whose output tells why. */
export type Failure = { role: "setup" | "check"; key: string; reason: string };
type Running = State["checks"][number];

/** Runs `check` on commits, `checks` at a time, each in a clean worktree. Passes are remembered by tree. */
export class Checks {
  readonly #run: Run;
  readonly #places: Semaphore;
  readonly #byTree = new Map<string, Promise<Failure | undefined>>();
  /** A check is shared, so it runs in the run's scope and outlives a lane that is stopped. */
  #scope = CancellationScope.current();

  constructor(run: Run) {
    this.#run = run;
    this.#places = new Semaphore(run.rules.checks);
  }

  /** Takes over the checks that were running at the checkpoint. Whoever wanted one joins it by asking again. */
  async resume(): Promise<void> {
    this.#scope = CancellationScope.current();
    await Promise.all(
      this.#run.state.checks.map((running) => this.#share(running.commit, () => this.#follow(running))),
    );
  }

  /** Undefined for a pass. */
  async failureOf(commit: Commit, issues: string[]): Promise<Failure | undefined> {
    const { state, rules } = this.#run;
    if (!rules.check || state.passedTrees.includes(commit.tree)) return undefined;
    return this.#share(commit, () => {
      const running: Running = {
        slot: this.#freeSlot(),
        commit,
        issues,
        role: rules.setup ? "setup" : "check",
        launch: null,
      };
      state.checks.push(running);
      return this.#follow(running);
    });
  }

  forget({ tree }: Commit): void {
    this.#run.state.passedTrees = this.#run.state.passedTrees.filter((passed) => passed !== tree);
  }

  #share({ tree }: Commit, check: () => Promise<Failure | undefined>): Promise<Failure | undefined> {
    const shared =
      this.#byTree.get(tree) ??
      this.#scope.run(() => this.#places.hold(check)).finally(() => this.#byTree.delete(tree));
    this.#byTree.set(tree, shared);
    return Promise.race([shared, CancellationScope.current().cancelRequested]);
  }

  async #follow(running: Running): Promise<Failure | undefined> {
    const { state, rules } = this.#run;
    let ran = await this.#launch(running);
    while (ran.kind === "interrupted" || (ran.kind === "passed" && running.role === "setup")) {
      running.role = ran.kind === "interrupted" && rules.setup ? "setup" : "check";
      ran = await this.#launch(running);
    }
    state.checks = state.checks.filter((other) => other !== running);
    if (ran.kind === "failed") return { role: running.role, key: ran.key, reason: ran.reason };
    state.passedTrees = [...state.passedTrees, running.commit.tree].slice(-REMEMBERED);
    return undefined;
  }

  #launch(running: Running): Promise<Ran & { key: string }> {
    const { slot, commit, issues, role } = running;
    const summary = `Run ${role} on ${issues.join(", ").slice(0, 120) || "the target"}`;
    return launch(this.#run, {
      role,
      issues,
      holder: running,
      follow: (key) =>
        this.#run.persist(`check-${slot}`, summary, (act) => act.runOnCommit({ key, role, slot, commit: commit.id })),
    });
  }

  /** Checks have the even slots and lanes the odd, so that a saved lane's worktree is never a check's. */
  #freeSlot(): number {
    let slot = 2;
    while (this.#run.state.checks.some((running) => running.slot === slot)) slot += 2;
    return slot;
  }
}
