import { isGoing, observe, runHere } from "../run/observe.ts";
import { statusJson, statusText } from "../views/status.ts";

export async function status({ json = false, follow = false }): Promise<void> {
  const run = runHere();
  const seen = run && observe(run);
  if (follow && seen && isGoing(seen)) {
    const [following, { viewFor }] = await Promise.all([import("../run/follow.ts"), import("../views/view.ts")]);
    await following.follow(seen.run, await viewFor({ json }), { after: seen.state.events, revive: false });
  } else console.log(json ? JSON.stringify(statusJson(seen)) : statusText(seen));
}
