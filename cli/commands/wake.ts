import { giveOrders } from "../../activities/run/run-file.ts";
import { observe, runInProgress } from "../run/observe.ts";

export async function wake({ json = false }): Promise<void> {
  const { run, waits, condition } = observe(runInProgress());
  await giveOrders(run, () => ({ wokenAt: Date.now() }));
  const woken = waits.map(({ kind }) => kind);
  console.log(
    json
      ? JSON.stringify({ woken })
      : woken.length > 0
        ? `Looking again now (${woken.join(", ")}).`
        : "No wait stands. Looking for new work.",
  );
  if (condition === "interrupted") console.error("The run is interrupted. Carry on: abcd resume");
}
