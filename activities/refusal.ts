/** Bad input that a person can mend: shown without a stack trace, and the command exits 2. */
export class Refusal extends Error {
  /** `mends` are the lines that say what to do, such as a command to type. */
  constructor(cause: string, ...mends: string[]) {
    super([cause, ...mends].join("\n  "));
  }
}
