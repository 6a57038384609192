import { createInterface } from "node:readline";

/** Whether a person is there to see a question and answer it. */
export const atTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Anything but a yes is a no, Ctrl-C and Ctrl-D included. */
export function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    const unanswered = (): void => {
      process.stderr.write("\n");
      resolve(false);
    };
    terminal.once("close", unanswered);
    terminal.question(`${question} [y/N] `, (answer) => {
      terminal.off("close", unanswered).close();
      resolve(/^y(es)?$/i.test(answer.trim()));
    });
  });
}
