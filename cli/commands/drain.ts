import { findCheckout } from "../../activities/git/checkout.ts";
import { Refusal } from "../../activities/refusal.ts";
import { readCheckpoint } from "../../activities/run/checkpoint.ts";
import { checkoutFolder } from "../../activities/run/folders.ts";
import { type RunFile, readRunFile } from "../../activities/run/run-file.ts";
import { printable } from "../../activities/text.ts";
import { autostartIsOn } from "../../worker/autostart/autostart.ts";
import { usesOwnServer } from "../../worker/server/own-server.ts";
import { atTerminal, confirm } from "../ask.ts";
import { type DrainFlags, scopeOf } from "../flags.ts";
import { makePlan, type Plan } from "../plan/plan.ts";
import { begin } from "../run/begin.ts";
import { carryOn } from "../run/carry-on.ts";
import { managedBinary, refuseInsideLaunch } from "../run/host.ts";
import { join } from "../run/join.ts";
import { isInProgress } from "../run/observe.ts";
import { dispositionsText, planText } from "../views/plan.ts";
import { offerAutostart } from "./autostart.ts";

export async function drain(flags: DrainFlags): Promise<void> {
  const scope = await scopeOf(flags);
  const checkout = findCheckout();
  if (flags.dryRun) return showDryRun(await makePlan(checkout, flags, scope), flags);
  refuseInsideLaunch();

  const joinRun = async (run: RunFile): Promise<void> => {
    const after = readCheckpoint(run).events;
    await join(run, flags, scope);
    return carryOn(run, { ...flags, after });
  };
  const last = readRunFile(checkoutFolder(checkout.gitDir));
  if (last && isInProgress(last)) return joinRun(last);

  const plan = await makePlan(checkout, flags, scope);
  if (!(await getYes(plan, flags))) return console.error("Not started.");
  if (!usesOwnServer()) await managedBinary();
  const { run, isNew } = await begin(plan);
  return isNew ? carryOn(run, { ...flags, after: 0 }) : joinRun(run);
}

async function getYes(plan: Plan, { yes }: DrainFlags): Promise<boolean> {
  const unasked =
    !yes && !atTerminal() ? ["There is no terminal to ask for your yes.\n  Give it: abcd drain --yes"] : [];
  const problems = [...plan.problems, ...unasked];
  if (problems.length > 0) throw new Refusal(problems.join("\nabcd: "));
  console.error(planText(plan, autostartIsOn()));
  if (yes) return true;
  if (!(await confirm("Start?"))) return false;
  if (plan.until !== null) await offerAutostart();
  return true;
}

function showDryRun(plan: Plan, { json }: DrainFlags): void {
  const { problems, notices } = plan;
  if (json) {
    const dispositions = plan.dispositions.map(({ id, title, outcome, rule, reason }) => ({
      id,
      title,
      outcome,
      rule,
      reason,
    }));
    console.log(JSON.stringify({ dispositions, problems, notices }));
    return;
  }
  console.log(`${dispositionsText(plan.dispositions)}\n\n${planText(plan, autostartIsOn())}`);
  for (const problem of problems) console.log(printable(`\nA run would be refused: ${problem}`));
}
