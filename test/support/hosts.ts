import { readdirSync } from "node:fs";

const COMMANDS = {
  cli: /^\S+ \S+\/abcd\.js /,
  keeper: /^\S+ \S+\/keeper\.js /,
  worker: /^\S+ (-\S+ )*\S+\/worker\.js /,
  server: /^\S+ server start-dev /,
  agent: /^\S+ \S+\/bin\/claude .*ABCD_ROLE=/,
};

/** A world's processes of one kind. */
export const processesOf = (world, kind, among = world.processes()) =>
  among.filter(({ command }) => COMMANDS[kind].test(command));

/** The folder that abcd keeps for the world's checkout, once there is one. */
export function checkoutOf(world) {
  const checkouts = `${world.env.ABCD_HOME}/checkouts`;
  return world.has(checkouts) ? readdirSync(checkouts).map((name) => `${checkouts}/${name}`)[0] : undefined;
}

/** The folder of the present or last run, once its yes is recorded. */
export function runFolderOf(world) {
  const checkout = checkoutOf(world);
  if (!checkout || !world.has(`${checkout}/run.json`)) return undefined;
  return `${checkout}/runs/${JSON.parse(world.read(`${checkout}/run.json`)).id}`;
}

export function checkpointOf(world) {
  const folder = runFolderOf(world);
  return folder && JSON.parse(world.read(`${folder}/checkpoint.json`));
}

export function eventsOf(world) {
  const file = `${runFolderOf(world)}/events.jsonl`;
  return world.has(file) ? world.read(file).split("\n").filter(Boolean) : [];
}
