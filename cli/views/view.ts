import type { Entry } from "../../activities/run/journal.ts";
import { publicEvent } from "../../activities/run/public.ts";
import type { Observed } from "../run/observe.ts";
import { statusText } from "./status.ts";
import { isLiveTerminal } from "./style.ts";
import { clock, moment } from "./time.ts";
import { eventLine, waitLine } from "./words.ts";

const REMINDER = 30 * 60_000;

/** A way of showing a run as it goes. */
export interface View {
  event(entry: Entry, seen: Observed): void;
  /** Called several times a second. */
  tick(seen: Observed): void;
  end(seen: Observed): void;
}

export async function viewFor({ json }: { json: boolean }): Promise<View> {
  if (json) return jsonView();
  return isLiveTerminal() ? (await import("./live.ts")).liveView() : plainView();
}

function jsonView(): View {
  return { event: (entry) => console.log(JSON.stringify(publicEvent(entry))), tick() {}, end() {} };
}

/** A line for each event. A wait is told when it starts or changes, and again every half hour. */
function plainView(print: (line: string) => void = console.log): View {
  const toldAt = new Map<string, number>();
  const bound = ({ run: { orders } }: Observed): string =>
    orders.until === null ? "" : ` · the run ends ${moment(orders.until)}`;
  return {
    event(entry, seen) {
      const line = eventLine(entry);
      if (entry.event === "wait") toldAt.set(entry.owner, Date.now());
      if (line) print(`${clock(entry.at)} ${line}${entry.event === "wait" ? bound(seen) : ""}`);
    },
    tick(seen) {
      const now = Date.now();
      for (const wait of seen.waits.filter(({ owner }) => now - (toldAt.get(owner) ?? 0) >= REMINDER)) {
        toldAt.set(wait.owner, now);
        print(`${clock(now)} ${waitLine(wait)}${bound(seen)}`);
      }
    },
    end: (seen) => print(statusText(seen)),
  };
}
