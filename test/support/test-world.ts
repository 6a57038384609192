import { onTestFinished } from "vitest";
import { World } from "./world.ts";

/** A world that lasts as long as the test. */
export function testWorld(options) {
  const world = new World(options);
  onTestFinished(() => world.destroy());
  return world;
}
