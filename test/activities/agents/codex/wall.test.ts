import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { giveResult, startModelApi } from "../../../support/model-api.ts";
import { codexCannotConfine, realCodexEnvironment, runCommand } from "../../../support/real-codex.ts";
import { runAgent } from "../../../support/run-agent.ts";
import { testWorld } from "../../../support/test-world.ts";

const OWN_SERVER = `const server = require("http").createServer((_, response) => response.end("own server"));
server.listen(0, "127.0.0.1", () => {
  require("child_process").exec("curl -s 127.0.0.1:" + server.address().port, (_, said) => {
    console.log(said);
    process.exit();
  });
});`;

/** What each command gave back, inside a wall that hides the whole world but the repository and one file. */
async function confined(commands, network = []) {
  const world = testWorld({ files: { "own.cjs": OWN_SERVER } });
  for (const name of ["open", "closed"]) world.write(`../home/${name}`, `${name} text`);
  const api = await startModelApi(({ toolResults: { length } }) =>
    commands[length] ? runCommand(commands[length]) : giveResult({}),
  );
  onTestFinished(() => api.close());
  world.write("../home/.codex/.env", "KEPT=kept\n");
  const wall = {
    ...{ writable: [world.repo], readable: [`${world.env.HOME}/open`], network },
    ...{ hidden: [fs.realpathSync("/tmp"), world.root, world.env.HOME], env: { GIVEN: "given" }, withheld: ["OWN"] },
  };
  await runAgent("codex", {
    request: { role: "implementer", billing: "subscription", folder: `${world.root}/gates`, wall },
    ...{ brief: "Work.", cwd: world.repo, env: { ...realCodexEnvironment(api, world.env.HOME), OWN: "own" } },
  });
  return api.requests.at(-1).toolResults;
}

test.skipIf(codexCannotConfine)("a command has the wall's files and variables, and a loopback of its own", async () => {
  const results = await confined(['cat ~/open ~/closed; echo "<$GIVEN$OWN$KEPT>"; node own.cjs']);
  for (const text of ["open text", "<given>", "own server"]) expect(results[0]).toContain(text);
  expect(results[0]).not.toContain("closed text");
});

test.skipIf(codexCannotConfine)("naming one local service does not open another", async () => {
  const server = createServer((_, response) => response.end("reached"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const results = await confined(
    [`curl -sm9 --noproxy '' -x "$HTTP_PROXY" 127.0.0.1:${server.address().port}`],
    ["127.0.0.1:5432", "localhost:5432"],
  );
  expect(results[0]).toContain("blocked");
  expect(results[0]).not.toContain("reached");
});
