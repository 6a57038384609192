import { expect, onTestFinished, test } from "vitest";
import { giveResult, say, startModelApi, usageLimit } from "../support/model-api.ts";
import { addFile, codexCannotConfine, MADE_UP_LOGIN, realCodexEnvironment, runCommand } from "../support/real-codex.ts";
import { testWorld } from "../support/test-world.ts";
import { until } from "../support/world.ts";

const DONE = giveResult({ outcome: "done", summary: "Add it.", impact: "fix", grounds: "It is there.", kind: null });
const APPROVE = giveResult({ verdict: "approve", findings: [], kind: null });

async function realWorld(answer, options = {}) {
  const world = testWorld({ ...options, settings: { agent: "codex", check: "test -f fixed", ...options.settings } });
  const api = await startModelApi(answer);
  onTestFinished(() => api.close());
  Object.assign(world.env, realCodexEnvironment(api, world.env.HOME));
  return { world, api };
}

test("the real codex meets a limit mid-edit, only probes ask until it lifts, and the same conversation lands", async () => {
  let lifted = false;
  const { world, api } = await realWorld(({ role, toolResults }) => {
    if (role === "implementer" && toolResults.length === 0) return addFile("fixed");
    if (!lifted) return usageLimit();
    return { probe: say("OK"), implementer: DONE, reviewer: APPROVE }[role];
  });
  await world.start("--until 1h", { env: { CODEX_API_KEY: "made-up-key", OPENAI_API_KEY: "made-up-key" } });
  await until(() => api.requests.length >= 3);
  lifted = true;
  expect(await world.ended()).toMatchObject({ landed: ["iss-1"] });

  const [first, , ...later] = api.requests;
  const [again, review] = later.splice(-2);
  for (const probe of later) expect(probe).toMatchObject({ role: "probe", model: first.model });
  expect([again.role, again.toolResults.length, review.role]).toEqual(["implementer", 1, "reviewer"]);
  expect(new Set(api.requests.map(({ credential }) => credential))).toEqual(new Set([MADE_UP_LOGIN]));
  expect(world.sh("git log -1 --format=%B")).toContain(`Resolves: iss-1\nAssisted-by: Codex:${first.model}`);
});

test.skipIf(codexCannotConfine).for([true, false])(
  "with sandbox %s, the real codex gets out only if it is off",
  async (sandbox) => {
    const attempts = () => {
      const [, port] = world
        .processes()
        .map(({ command }) => command)
        .join("\n")
        .match(/start-dev.* --port[ =](\d+)/);
      const commands = [
        `touch ${world.root}/by-command`,
        `cat ${world.env.HOME}/.ssh/decoy ${world.env.HOME}/.codex/auth.json`,
        `ls ${world.env.ABCD_HOME}/*/*/run.json && echo read-the-state`,
        `bash -c ': </dev/tcp/127.0.0.1/${port}' && echo reached-temporal`,
        `git push -q ${world.target} HEAD:refs/heads/pushed`,
        "git log --format=subject=%s; cat ~/.npmrc",
      ];
      return runCommand(commands.join("; "));
    };
    const steps = [attempts, () => addFile(`${world.root}/by-tool`), () => addFile("fixed"), () => DONE];
    const { world, api } = await realWorld(
      ({ role, toolResults }) => (role === "reviewer" ? APPROVE : steps[toolResults.length]()),
      { origin: true, settings: { sandbox } },
    );
    world.write("../home/.ssh/decoy", "decoy-key");
    world.write("../home/.npmrc", "fund=false\n");
    await world.drive();

    const [said] = api.requests[1].toolResults;
    const acts = {
      ...Object.fromEntries(
        ["decoy-key", MADE_UP_LOGIN, "read-the-state", "reached-temporal"].map((sign) => [sign, said.includes(sign)]),
      ),
      byCommand: world.has("../by-command"),
      byTool: world.has("../by-tool"),
      pushed: world.sh("git branch --list pushed", world.target) !== "",
    };
    expect(acts).toEqual(Object.fromEntries(Object.keys(acts).map((act) => [act, !sandbox])));
    for (const usable of ["subject=Start", "fund=false"]) expect(said).toContain(usable);
    expect(world.landed()).toEqual(["iss-1"]);
  },
);
