#!/usr/bin/env node
import { CommanderError } from "commander";
import { Obstacle } from "../activities/obstacle.ts";
import { Refusal } from "../activities/refusal.ts";
import { program } from "./program.ts";

// A reader that has gone, as `| head` does, is no reason to stop.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const { printable } = await import("../activities/text.ts");
    const refused = error instanceof Refusal || error instanceof Obstacle;
    console.error(`abcd: ${printable(refused ? error.message : `${(error as Error).stack}`)}`);
    process.exitCode = refused ? 2 : 1;
  }
}
