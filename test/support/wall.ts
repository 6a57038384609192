import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const succeeds = (command) => spawnSync("sh", ["-c", command]).status === 0;

/** Asked of the machine and not of abcd, so that a broken wall fails its tests and does not skip them. */
export const hasWall = succeeds("socat -V && bwrap --unshare-all --ro-bind / / --proc /proc true");

/** A loopback server that lasts as long as the test, and keeps the address of each request. */
export async function decoyServer(answer = () => "decoy") {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.end(answer(request, response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: server.address().port, asked };
}
