import { lstatSync, readdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { findCheckout } from "../../activities/git/checkout.ts";
import { realFolder } from "../../activities/real-folder.ts";
import { localTier } from "../../activities/run/local-tier.ts";
import { personLayer, SETTINGS_FILE } from "../../activities/settings/file.ts";
import { guessCommands } from "../../activities/settings/guess.ts";
import { defaultRule } from "../../activities/sources/ledger/default-rule.ts";
import { workingTreeRule } from "../../activities/sources/ledger/rule.ts";
import { offerCommit } from "../offer-commit.ts";

/** Makes a repository drainable, keeping whatever it already has. */
export async function init(options: { json?: boolean }): Promise<void> {
  const { root } = findCheckout();
  const rule = workingTreeRule(root);
  localTier(root);
  const hasSettings = lstatSync(join(root, SETTINGS_FILE), { throwIfNoEntry: false });
  const files = [...(hasSettings ? [] : [await settingsFile(root)]), ...(rule ? [] : [defaultRule()])];
  for (const { path } of files) realFolder(root, dirname(path));
  for (const { path, text } of files) writeFileSync(join(root, path), text, { flag: "wx" });

  const written = files.map(({ path }) => path);
  const kept = [...(hasSettings ? [SETTINGS_FILE] : []), ...(rule ? [rule.path] : [])];
  const faults: string[] = [];
  const { setup = null, check = null } = (await personLayer(join(root, SETTINGS_FILE), faults)) ?? {};
  for (const fault of faults) console.error(fault);
  if (options.json) return console.log(JSON.stringify({ written, kept, setup, check }));

  for (const path of kept) console.log(`Kept ${path}`);
  for (const path of written) console.log(`Wrote ${path}`);
  if (setup) console.log(`  setup: ${JSON.stringify(setup)}`);
  if (check) console.log(`  check: ${JSON.stringify(check)}`);
  if (check === null && faults.length === 0) {
    console.error(
      `A drain needs a command that tells a good fix from a bad one. Add it to ${SETTINGS_FILE}:\n  "check": "npm test"`,
    );
  }
  if (written.length > 0) await offerCommit(root, written, "Set up abcd drain");
  console.error('Next, file an issue:\n  abcd capture "what is wrong" --remedy "how to fix it"');
}

async function settingsFile(root: string): Promise<{ path: string; text: string }> {
  const commands = await guessCommands(readdirSync(root), (file) =>
    readFile(join(root, file), "utf8").catch(() => undefined),
  );
  return { path: SETTINGS_FILE, text: `${JSON.stringify(commands, null, 2)}\n` };
}
