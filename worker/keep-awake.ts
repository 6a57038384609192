import { spawn } from "node:child_process";

const INHIBIT = ["--what=idle", "--who=abcd", "--why=A drain is running", "--mode=block"];

/** Holds off idle sleep, where the machine can, until the returned function is called or this process ends. */
export function keepAwake(): () => void {
  const [program, args] = process.platform === "darwin" ? ["caffeinate", ["-i"]] : ["systemd-inhibit", INHIBIT];
  // Both hold on for as long as their command runs, and `cat` runs until our end of its pipe closes.
  const child = spawn(program, [...args, "cat"], { cwd: "/", stdio: ["pipe", "ignore", "ignore"] });
  child.on("error", () => {}).unref();
  return () => void child.stdin.destroy();
}
