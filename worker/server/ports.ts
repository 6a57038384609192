import { randomInt } from "node:crypto";
import { createServer } from "node:net";

/** `preferred` if it is free. Otherwise one below the range that the system hands to outgoing connections. */
export async function freePort(preferred?: number): Promise<number> {
  let port = preferred;
  while (!port || !(await isFree(port))) port = randomInt(20_000, 32_000);
  return port;
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const listener = createServer((socket) => socket.destroy());
    listener.on("error", (error: NodeJS.ErrnoException) =>
      error.code === "EADDRINUSE" ? resolve(false) : reject(error),
    );
    listener.listen(port, "127.0.0.1", () => listener.close(() => resolve(true)));
  });
}
