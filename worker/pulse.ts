import { statSync, watch } from "node:fs";
import type { WorkflowHandle } from "@temporalio/client";
import type { Context } from "../activities/context.ts";
import { currentOrders, isOver, runFilePath } from "../activities/run/run-file.ts";

/** An ending takes 10 s at most, so by now the workflow is out of reach. */
const OVERDUE_TICKS = 20;

/** The worker's one-second tick. It tells the workflow when the run's file has changed or the machine has slept. */
export class Pulse {
  /** Resolves when the run should long since have ended. */
  readonly overdue: Promise<void>;
  readonly #context: Context;
  #workflow: WorkflowHandle | undefined;
  #told: string | undefined;

  constructor(context: Context) {
    this.#context = context;
    let ticksOver = 0;
    this.overdue = new Promise((resolve) => {
      setInterval(() => {
        this.#tell();
        ticksOver = isOver(currentOrders(context.run)) ? ticksOver + 1 : 0;
        if (ticksOver > OVERDUE_TICKS) resolve();
      }, 1000);
    });
  }

  signal(workflow: WorkflowHandle): void {
    this.#workflow = workflow;
    this.#tell();
    try {
      watch(this.#context.run.folder, (_, name) => name === "run.json" && this.#tell()).on("error", () => {});
    } catch {
      // With no watcher to be had, the tick finds the change.
    }
  }

  #tell(): void {
    const { run, sleeps } = this.#context;
    const file = statSync(runFilePath(run.folder), { throwIfNoEntry: false });
    const news = `${file?.ino} ${file?.mtimeMs} ${sleeps.tick().at(-1)?.to}`;
    if (!this.#workflow || news === this.#told) return;
    this.#told = news;
    this.#workflow.signal("reread").catch(() => {
      this.#told = undefined;
    });
  }
}
