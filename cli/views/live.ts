import truncate from "cli-truncate";
import stringWidth from "string-width";
import type { Entry } from "../../activities/run/journal.ts";
import type { Observed } from "../run/observe.ts";
import { panel } from "./panel.ts";
import { statusText } from "./status.ts";
import { paint } from "./style.ts";
import { clock } from "./time.ts";
import type { View } from "./view.ts";
import { eventLine } from "./words.ts";

const REDRAW = 250;
const COLOURS: Partial<Record<Entry["event"], "green" | "yellow" | "red">> = {
  landed: "green",
  "handed-back": "red",
  wait: "yellow",
};

/** Events scroll up the terminal, and stay in its history. Below them the panel is drawn again and again. */
export function liveView(terminal: NodeJS.WriteStream = process.stdout): View {
  let drawn: string[] = [];
  let drawnAt = 0;
  let events = "";

  function draw(lines: string[]): void {
    // A terminal that was made narrower has folded the old lines.
    const rows = drawn.reduce(
      (sum, line) => sum + Math.max(1, Math.ceil(stringWidth(line) / (terminal.columns || 80))),
      0,
    );
    if (events || lines.join() !== drawn.join()) {
      terminal.write(
        `\r${rows > 0 ? `\u001b[${rows}A` : ""}\u001b[J${events}${lines.map((line) => `${line}\n`).join("")}`,
      );
    }
    [drawn, drawnAt, events] = [lines, Date.now(), ""];
  }

  return {
    event(entry) {
      // The panel shows each lane's stage and each wait's times.
      if (entry.event === "stage") return;
      const line = entry.event === "wait" ? `Waiting (${entry.kind}): ${entry.reason}` : eventLine(entry);
      const colour = COLOURS[entry.event];
      if (line) events += `${paint("dim", clock(entry.at))} ${colour ? paint(colour, line) : line}\n`;
    },
    tick(seen: Observed) {
      if (!events && Date.now() - drawnAt < REDRAW) return;
      draw(panel(seen, (terminal.rows || 24) - 1).map((line) => truncate(line, (terminal.columns || 80) - 1)));
    },
    end(seen) {
      events += `\n${statusText(seen)}\n`;
      draw([]);
    },
  };
}
