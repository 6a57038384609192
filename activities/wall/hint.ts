import { existsSync } from "node:fs";
import type { Launch } from "../launches/launch.ts";
import { tailOf } from "../launches/lines.ts";
import { readJson } from "../run/files.ts";
import { oneLine } from "../text.ts";
import { Confinement, confinementFile } from "./gate.ts";
import { REFUSED } from "./network.ts";
import { isWithin } from "./toolchains.ts";

const UNREACHED =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|Connection refused|Network is unreachable|name resolution|(Could not|Couldn't) (resolve|connect)/i;
const OFF = '"sandbox": false turns it off';

/** Says where the wall seems to be what broke a failed command, and names the setting. */
export function wallHint(launch: Launch): string | undefined {
  const wall = readJson(confinementFile(launch.folder), Confinement);
  if (!wall) return undefined;
  const output = tailOf(launch.file("stdout"), 20_000);
  const host = output.match(new RegExp(`^${REFUSED} (\\S+)`, "m"))?.[1];
  if (host) return `the sandbox refused ${oneLine(host, 80)}; "network" allows a host`;
  if (UNREACHED.test(output)) return 'the sandbox reaches only what "network" names, such as localhost:5432';
  if (/EROFS|Read-only file system/i.test(output)) return `the sandbox lets it write only in its worktree; ${OFF}`;
  if (/listen EPERM|Operation not permitted/.test(output))
    return `the sandbox may have refused it, as it does Unix sockets; ${OFF}`;

  const within = (folders: string[], place: string): boolean => folders.some((folder) => isWithin(folder, place));
  const unseen = (output.match(/^.*(ENOENT|No such file|not found|cannot open).*$/gim) ?? [])
    .flatMap((line) => line.match(/\/[^\s'":,)]+/g) ?? [])
    .find(
      (place) =>
        within(wall.hidden, place) && !within([...wall.readable, ...wall.writable], place) && existsSync(place),
    );
  return unseen && `the sandbox hides ${oneLine(unseen, 80)}; "copy" brings in a file of the checkout, and ${OFF}`;
}
