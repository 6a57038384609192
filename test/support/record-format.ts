// Records test/fixtures/format-<n>/ from a real run that is stopped midway. Once a format is released, its fixture stays.
//   npm run build && npx tsx test/support/record-format.ts
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { checkoutOf, checkpointOf } from "./hosts.ts";
import { setup } from "./temporal-binary.ts";
import { World } from "./world.ts";

const STORED = /^(run|runs\/[^/]+\/checkpoint|slots\/[^/]+|lanes\/[^/]+)\.json$/;

await setup();
const world = new World({
  issues: 2,
  origin: true,
  plans: {
    "iss-2.reviewer": "ask_for 'Add the other half'",
    "iss-2.implementer.2": "speak; write half.txt; open edited; hang",
  },
});
try {
  await world.start("--until 1h");
  await world.opened("edited");
  await world.when(({ landed }) => landed.length === 1);
  await world.ok("stop");
  const checkout = checkoutOf(world);
  const fixture = path.join(import.meta.dirname, `../fixtures/format-${checkpointOf(world).format}`);
  rmSync(fixture, { recursive: true, force: true });
  for (const name of readdirSync(checkout, { recursive: true }).filter((name) => STORED.test(name))) {
    const stored = JSON.parse(world.read(`${checkout}/${name}`).replaceAll(world.root, "/example"));
    mkdirSync(path.dirname(`${fixture}/${name}`), { recursive: true });
    writeFileSync(`${fixture}/${name}`, `${JSON.stringify(stored, null, 2)}\n`);
  }
} finally {
  await world.destroy();
}
