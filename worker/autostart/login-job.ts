/** A command to run at login. Nothing in it is secret, since it is written to a plain file. */
export type LoginJob = { name: string; command: string[]; environment: Record<string, string> };

/** What runs jobs at login on one kind of system. */
export type ServiceManager = {
  file(name: string): string;
  render(job: LoginJob): string;
  /** Called once the file is written. */
  enable(name: string): void;
  /** Called before the file is removed. Ends nothing that is running. */
  disable(name: string): void;
  withoutLogin: string;
};
