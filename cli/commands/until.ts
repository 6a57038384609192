import { giveOrders } from "../../activities/run/run-file.ts";
import { boundOf } from "../flags.ts";
import { refuseInsideLaunch } from "../run/host.ts";
import { observe, runInProgress } from "../run/observe.ts";
import { moment } from "../views/time.ts";

export async function until(words: string[], { json = false }): Promise<void> {
  refuseInsideLaunch();
  const bound = await boundOf(words.join(" "));
  const run = runInProgress();
  await giveOrders(run, () => ({ until: bound }));
  console.log(json ? JSON.stringify({ until: new Date(bound) }) : `The run now ends ${moment(bound)}.`);
  if (observe(run).condition === "interrupted") console.error("It is interrupted. Carry on: abcd resume");
}
