import { giveOrders } from "../../activities/run/run-file.ts";
import { follow } from "../run/follow.ts";
import { host, hostsGone } from "../run/host.ts";
import { isInProgress, observe, runHere } from "../run/observe.ts";
import { statusJson, statusText } from "../views/status.ts";

export async function stop({ finish = false, json = false }): Promise<void> {
  const run = runHere();
  const going = run && isInProgress(run);
  if (going) {
    await giveOrders(run, ({ stop }) => ({ stop: finish ? (stop ?? "finish") : "now" }));
    await host(run);
    if (!finish) await follow(run, { event() {}, tick() {}, end() {} }, { after: Infinity, revive: true });
    if (!finish) await hostsGone(run, 2000);
  }
  const seen = run && observe(run);
  if (json) console.log(JSON.stringify(statusJson(seen)));
  else if (!going) console.log("No run is in progress in this checkout.");
  else console.log(finish ? "No more lanes open. The run ends when those in work have finished." : statusText(seen));
}
