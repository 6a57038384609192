import { expect, test } from "vitest";
import { findProgram } from "../../worker/find-program.ts";
import { testWorld } from "../support/test-world.ts";

test("a newcomer's commands work in a project with everything awkward about it", async () => {
  const world = testWorld({
    issues: 0,
    origin: true,
    folder: "Zoë's café $HOME",
    branch: "master",
    files: { "src/a.txt": "" },
  });
  const quoted = (file) => `"${world.root}/${file}"`;
  world.sh(
    `git init -q lib && echo library >lib/lib.txt && git -C lib add . && git -C lib commit -qm Start`,
    world.root,
  );
  world.sh(`git -c protocol.file.allow=always submodule -q add ${quoted("lib")} lib && git rm -qr .abcd`);
  world.write("Makefile", "preflight:\n\tgrep library lib/lib.txt\n");
  world.write(".git/hooks/pre-push", `#!/bin/sh\ntouch ${quoted("hook-ran")}\nexit 1\n`, 0o755);
  const signs = findProgram("ssh-keygen") !== undefined;
  if (signs) {
    world.sh(`ssh-keygen -q -t ed25519 -N '' -f ${quoted("key")} && git config user.signingKey ${quoted("key")}`);
    world.sh("git config gpg.format ssh && git config commit.gpgSign true");
  }
  const inSource = { cwd: `${world.repo}/src` };
  await world.ok("init", inSource);
  await world.ok(["capture", "The café's sign is $(wrong)", "--remedy", "Mend it"], inSource);
  expect((await world.abcd("drain --dry-run", inSource)).stdout).toMatch(/Note: .*iss-\d+[\s\S]*git push/);
  world.sh(
    "git add -A && git commit -qm 'Set up' && git push -q --no-verify && git worktree add -q --detach ../linked",
  );

  await world.drive("", { cwd: `${world.root}/linked/src` });
  expect(world.sh("git log -1 --format=%s master", world.target)).toMatch(
    /^fix\(iss-\d{16}\): The café's sign is \$\(wrong\)$/,
  );
  expect(world.sh("git cat-file commit master", world.target).includes("gpgsig")).toBe(signs);
  expect([world.has("../hook-ran"), (await world.status(inSource)).ended]).toEqual([false, "empty"]);
});
