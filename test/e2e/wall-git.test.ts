import { expect, test } from "vitest";
import { testWorld } from "../support/test-world.ts";
import { until } from "../support/world.ts";

const SECRET = "made-up-database-password";

test("the runner's git runs nothing that a lane wrote, and the person's filter still works", async () => {
  const check = "grep -q plain a.secret && mkdir -p read-only/inside && chmod a-w read-only";
  const world = testWorld({ issues: 4, settings: { check } });
  const mark = (name) => `echo >>${world.root}/ran-${name}`;
  world.write("tools/rot.sh", "tr a-z n-za-m\n");
  world.write(".gitattributes", "*.secret filter=rot\n");
  world.write("a.secret", "plain\n");
  world.sh("git config filter.rot.clean 'sh tools/rot.sh' && git config filter.rot.smudge 'sh tools/rot.sh'");
  world.sh(`git config filter.unused.clean '${mark("filter")}; cat' && git config core.hooksPath tools/hooks`);
  world.sh("git add -A && git commit -qm Filter");
  const trap = (name) => `git config core.fsmonitor '${mark(name)}'`;
  world.setPlans({
    "iss-1.implementer": "write .gitattributes '* filter=unused'; write; fixed",
    "iss-2.implementer": `write tools/rot.sh '${mark("script")}; cat'; write b.secret; fixed`,
    "iss-3.implementer": `mkdir tools/hooks; write tools/hooks/post-checkout '${mark("hook")}'; fixed`,
    "iss-4.implementer": `rm .git; git init -q; ${trap("link")}; git init -q nested; (cd nested; ${trap("nested")})
      : >.bashrc; write c.secret plain; fixed`,
  });
  await world.drive();

  await until(() => world.sh("find ../state -name read-only 2>/dev/null || true") === "");
  expect(world.sh("ls .. | grep ^ran- || true")).toBe("");
  expect(world.landed()).toEqual(["iss-4"]);
  expect(world.sh("git diff-tree -r --name-only main~ main -- ':!.abcd'")).toBe("c.secret");
  expect([world.sh("git cat-file -p main:c.secret"), world.read("c.secret")]).toEqual(["cynva", "plain\n"]);
  const { stdout } = await world.ok("logs");
  for (const reason of ["merge drivers git runs", "paths: tools/rot.sh", "paths: tools/hooks/post-checkout"])
    expect(stdout).toContain(reason);
  // Plain git does run what the lane asked for.
  world.sh("echo '* filter=unused' >.gitattributes && git add -A");
  expect(world.has("../ran-filter")).toBe(true);
});

test("a submodule is checked out for lanes and checks, and nothing in it is the lane's to change", async () => {
  const world = testWorld({ settings: { check: "grep -q library vendor/lib/file" } });
  world.write("../lib/file", "library\n");
  world.sh("git init -q && git add -A && git commit -qm Library", `${world.root}/lib`);
  world.sh("git config --global protocol.file.allow always && git submodule -q add ../lib vendor/lib");
  world.sh("git commit -qm Submodule && mv ../lib ../away");
  world.setPlans({
    implementer: `cp vendor/lib/file seen; (cd vendor/lib; git init -q; write file; git add -A; git commit -qm Mine
      git config core.fsmonitor 'echo >${world.root}/ran'); fixed`,
  });
  await world.drive();
  expect(world.sh("git diff-tree -r --name-only main~ main -- ':!.abcd'")).toBe("seen");
  expect([world.read("seen"), world.has("../ran")]).toEqual(["library\n", false]);

  world.sh("git submodule -q deinit --all && mv ../away ../lib");
  await world.ok("check");
});

test("a lane that holds a secret does not land, and the secret is in no log, history or commit", async () => {
  const world = testWorld({
    issues: 3,
    files: { ".gitignore": ".env\n", ".env.example": "ADMIN_PASSWORD=an-example\n" },
    settings: { copy: [".env"], env: ["SERVICE_TOKEN"] },
    plans: {
      "iss-1.implementer": `cp .env settings.txt; fixed "It is ${SECRET}"`,
      "iss-2.implementer": 'write token.txt "$SERVICE_TOKEN"; fixed',
      "iss-3.implementer": `write docs.txt an-example; speak ${SECRET}; fixed "It is ${SECRET}"`,
    },
  });
  world.write(".env", `ADMIN_PASSWORD=an-example\nDATABASE_URL="postgres://app:${SECRET}@localhost/app"\n`);
  await world.drive("", { env: { SERVICE_TOKEN: "made-up-service-token" } });
  expect(world.landed()).toEqual(["iss-3"]);
  const logs = [await world.ok("logs"), await world.ok("logs iss-3")].map(({ stdout }) => stdout).join("");
  expect(logs).toMatch(/secret .* settings\.txt[\s\S]*secret .* token\.txt/);
  expect(logs + world.sh("git log -p main")).not.toContain(SECRET);
  const kept = world.sh(
    `grep -rl --exclude=stdout --exclude-dir=worktrees --exclude-dir=trash ${SECRET} ../state || true`,
  );
  expect(kept).toBe("");
});
