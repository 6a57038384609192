import type { Disposition } from "../../activities/sources/source.ts";
import { oneLine, printable } from "../../activities/text.ts";
import type { Plan } from "../plan/plan.ts";
import { moment, span } from "./time.ts";
import { count } from "./words.ts";

const SHOWN = 10;
const MAX_WITH_NO_BOUND = 8;

/** What the person says yes to. */
export function planText(plan: Plan, autostart: boolean): string {
  const { settings, dispositions, until, max, notices } = plan;
  const eligible = dispositions.filter(({ outcome }) => outcome === "eligible");
  const unreadable = dispositions.filter(({ outcome }) => outcome === "unreadable");
  const cap = max ?? (until === null ? MAX_WITH_NO_BOUND : null);
  const rows: [string, string][] = [
    [
      "Issues",
      `${eligible.length} eligible of ${dispositions.length} open${plan.watch ? ", and any that are filed later" : ""}`,
    ],
    ...eligible
      .slice(0, SHOWN)
      .map(({ id, title }): [string, string] => ["", `${id}  ${oneLine(title, 66 - id.length)}`]),
    ["", eligible.length > SHOWN ? `and ${eligible.length - SHOWN} more (abcd drain --dry-run lists them)` : ""],
    [
      "Agent",
      `${settings.agent}${settings.model ? ` (${settings.model})` : ""}, billed to ${settings.billing === "api-key" ? "your API key" : "your subscription"}`,
    ],
    ["Lanes", `${settings.lanes} at a time, ${cap === null ? "with no cap" : `${count(cap, "issue")} at most`}`],
    [
      "Bound",
      until === null
        ? `none, so a wait of ${span(settings.waits.patience)} ends the run (set one: --until)`
        : moment(until),
    ],
    ["Setup", settings.setup || ""],
    ["Check", `${settings.check || "none"}, then ${settings.review ? "a review by a second agent" : "no review"}`],
    ["Lands", landing(plan)],
    [
      "Wall",
      settings.sandbox
        ? "agents, setup and check are confined"
        : "agents, setup and check are UNCONFINED: they can do all that you can",
    ],
    ["Sleep", `${settings.keepAwake ? "idle sleep is held off, but " : ""}a closed lid pauses the run`],
    ["Reboot", autostart ? "it carries on at your next login" : "type abcd resume, or beforehand: abcd autostart on"],
  ];
  const table = rows.filter(([, text]) => text).map(([label, text]) => `${label.padEnd(8)}${text}`);
  const faults = unreadable.slice(0, SHOWN).map(({ id, reason }) => `${id} is unreadable: ${reason}`);
  return printable([...table, ...[...notices, ...faults].map((notice) => `Note: ${notice}`)].join("\n"));
}

export function dispositionsText(dispositions: Disposition[]): string {
  const line = ({ id, title, outcome, rule, reason }: Disposition): string =>
    `${outcome.padEnd(11)}${id}  ${oneLine(title, 66 - id.length)}${outcome === "eligible" ? "" : `\n${" ".repeat(11)}${rule}: ${oneLine(reason, 600)}`}`;
  return dispositions.map(line).join("\n") || "There are no open issues.";
}

function landing({ settings, origin, target }: Plan): string {
  if (settings.land === "merge")
    return origin === "none" ? `on ${target}, in this checkout` : `by a push to origin's ${target}`;
  const merged = settings.land === "pr" ? "which you merge" : "merged once the repository's rules pass";
  return `as pull requests to ${target}, ${merged}; ${settings.openPullRequests} open at most (openPullRequests)`;
}
