import { condition } from "@temporalio/workflow";
import type { Lane, Step } from "./contract.ts";
import { launch } from "./launch.ts";
import type { Run } from "./run.ts";
import type { Attempt } from "./waits/account.ts";

const ATTEMPTS = 3;
/** After this many in a row, the conversation itself may be what the service fails on. */
const OUTAGES = 3;

type Role = "implementer" | "reviewer";

/** Runs a role to a result, through any limit or outage. Only the work's own failures spend attempts. */
export async function perform(run: Run, lane: Lane, role: Role): Promise<Step> {
  while (true) {
    const attempt = await run.account.admit(lane.launch, (untilAnswer) => follow(run, lane, role, untilAnswer));
    if (attempt.kind === "done" || attempt.kind === "needless") return attempt.step;
    lane.continues = !attempt.spent && attempt.kind !== "forgotten";
    lane.outages = attempt.kind === "outage" ? lane.outages + 1 : 0;
    if (attempt.spent && "reason" in attempt && ++lane.attempts >= ATTEMPTS) {
      return {
        is: "handed-back",
        kind: "stuck",
        reason: `The ${role} failed ${ATTEMPTS} times; last, ${attempt.reason}`,
      };
    }
  }
}

async function follow(run: Run, lane: Lane, role: Role, untilAnswer: boolean): Promise<Attempt> {
  const { issue } = lane;
  if (!lane.launch) {
    // After a sleep or an outage the claim may have lapsed, and nothing is spent until it is known to be ours.
    await condition(() => !run.state.ending && Date.now() < (lane.claimedUntil ?? 0));
  }
  const triesNew = lane.outages >= OUTAGES && (lane.outages - OUTAGES) % 2 === 0;
  const conversation = !lane.continues ? "new" : triesNew ? "try-new" : "continue";
  return launch(run, {
    role,
    issues: [issue],
    holder: lane,
    follow: (key) =>
      run.persist(issue, `Run the ${role} of ${issue}`, (act) =>
        act.runRole({ key, issue, slot: lane.slot ?? 0, role, conversation, untilAnswer }),
      ),
  });
}
