import { expect, onTestFinished, test } from "vitest";
import { callTool, giveResult, say, startModelApi, usageLimit } from "../support/model-api.ts";
import { realClaudeEnvironment } from "../support/real-claude.ts";
import { testWorld } from "../support/test-world.ts";
import { until } from "../support/world.ts";

const FILES = {
  "add.mjs": "export const add = (a, b) => a - b;\n",
  "add.test.mjs": 'import assert from "node:assert";\nimport { add } from "./add.mjs";\nassert.equal(add(2, 2), 4);\n',
};
const EDIT = callTool("Bash", { command: "sed -i.old 's/a - b/a + b/' add.mjs && rm add.mjs.old" });
const DONE = giveResult({
  outcome: "done",
  summary: "Add, not subtract.",
  impact: "fix",
  grounds: "2 + 2 is 4.",
  kind: null,
});
const APPROVE = giveResult({ verdict: "approve", findings: [], kind: null });

async function realWorld(answer) {
  const world = testWorld({ files: FILES, settings: { check: "node --test" } });
  const api = await startModelApi(answer);
  onTestFinished(() => api.close());
  Object.assign(world.env, realClaudeEnvironment(api, world.env.HOME));
  return { world, api };
}

test("the real claude mends a failing test, a reviewer approves, and one commit lands", async () => {
  const { world, api } = await realWorld(({ role, toolResults }) =>
    role === "reviewer" ? APPROVE : toolResults.length > 0 ? DONE : EDIT,
  );
  expect(() => world.sh("node --test")).toThrow();
  await world.drive();
  world.sh("node --test");
  expect(world.sh("git rev-list --count HEAD")).toBe("2");
  expect(world.sh("git log -1 --format=%B")).toMatch(/^Resolves: iss-1\nAssisted-by: Claude:claude-/m);
  expect(api.requests.map(({ role }) => role)).toEqual(["implementer", "implementer", "reviewer"]);
});

test("the real claude meets a limit mid-edit, only probes ask until it lifts, and the same conversation finishes", async () => {
  let lifted = false;
  const { world, api } = await realWorld(({ role, toolResults }) => {
    if (role === "implementer" && toolResults.length === 0) return EDIT;
    if (!lifted) return usageLimit();
    return { probe: say("OK"), implementer: DONE, reviewer: APPROVE }[role];
  });
  await world.start("--until 1h");
  await until(() => api.requests.length >= 4);
  lifted = true;
  expect(await world.ended()).toMatchObject({ landed: ["iss-1"] });

  const [first, , ...later] = api.requests;
  const [again, review] = later.splice(-2);
  for (const probe of later) {
    expect(probe).toMatchObject({ role: "probe", tools: [], model: first.model });
    expect(probe.bytes).toBeLessThan(3000);
  }
  expect([again.role, again.toolResults.length, review.role]).toEqual(["implementer", 1, "reviewer"]);
  expect(world.read("add.mjs")).toContain("a + b");
});
