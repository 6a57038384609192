import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { checkpointOf, eventsOf } from "../support/hosts.ts";
import { until, World } from "../support/world.ts";
import { BLOWS, DRAIN } from "./blows.ts";
import { faultsOf, ISSUES, PLANS } from "./faults.ts";

/** About how many events an undisturbed drain tells. */
const EVENTS = 12 * ISSUES.length;

/** One drain under blows. The seed fixes the repository, the blows and when each is due. */
export async function playRound(seed) {
  const random = seeded(seed);
  const [origin, setup] = [random() < 0.75, random() < 0.3 && "mkdir -p deps && sleep 0.1 && echo made >deps/made"];
  const world = new World({
    issues: ISSUES.length,
    origin,
    plans: PLANS,
    settings: { lanes: 2 },
    files: { "mine.txt": "committed\n", ".abcd/drain.json": JSON.stringify({ check: "sleep 0.05", setup }) },
  });
  world.write("mine.txt", "uncommitted\n");
  const hasEnded = () => Boolean(checkpointOf(world)?.ending?.at);
  const dealt = [];
  let faults = [];
  try {
    void world.abcd(DRAIN);
    for (const { kind, events, delay } of schedule(random)) {
      await until(() => eventsOf(world).length >= events || hasEnded(), "the drain goes on", 45);
      await sleep(delay);
      const blow = await until(async () => (await BLOWS[kind](world, random)) ?? hasEnded(), `a ${kind} to kill`, 45);
      if (blow !== true) dealt.push(blow);
    }
    await until(hasEnded, "the run ends", 45);
    await until(() => world.processes().length === 0, "no process remains", 15);
    faults = faultsOf(world, dealt);
  } catch (error) {
    faults = [error.message, ...world.processes().map(({ command }) => `running: ${command.slice(0, 100)}`)];
  }
  await (faults.length > 0 ? world.cutPower() : world.destroy());
  return { dealt, faults, folder: world.root };
}

/** Blows are due by the drain's progress, so that they spread over all of it on a fast machine and on a slow one. */
function schedule(random) {
  const kinds = Object.keys(BLOWS);
  const blows = Array.from({ length: 1 + Math.floor(random() * 3) }, () => {
    const events = Math.floor(random() * (EVENTS + 6)) - 6;
    return { kind: kinds[Math.floor(random() * kinds.length)], events, delay: random() * (events > 0 ? 250 : 1500) };
  });
  // A killed agent is a failed attempt, and three rightly hand a lane back.
  if (blows[2]?.kind === "agent") blows[2].kind = "all";
  return blows.sort((one, other) => one.events - other.events);
}

function seeded(seed) {
  let draws = 0;
  return () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}
