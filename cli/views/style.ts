import { styleText } from "node:util";

type Style = "bold" | "dim" | "green" | "yellow" | "red";

export const isLiveTerminal = (): boolean => Boolean(process.stdout.isTTY) && process.env.TERM !== "dumb";

export function paint(style: Style, text: string): string {
  return isLiveTerminal() && !process.env.NO_COLOR ? styleText(style, text) : text;
}
