import { git } from "../../git/git.ts";
import type { IssueRecord } from "./record.ts";

const RELEASE = /^v\d+\.\d+\.\d+$/i;

/** The repository's release tags. They cost a process, so they are listed only where a record is deferred. */
export async function releasesFor(root: string, records: IssueRecord[]): Promise<string[]> {
  if (!records.some(({ deferredAfter }) => deferredAfter)) return [];
  const tags = await git(root, [
    "for-each-ref",
    "--format=%(refname:strip=2)",
    "--sort=-version:refname",
    "refs/tags/v*",
  ]);
  return tags.split("\n").filter((tag) => RELEASE.test(tag));
}

/** `releases` has the newest first. */
export function isOlderRelease(tag: string, [newest]: string[]): boolean {
  if (!newest || !RELEASE.test(tag)) return false;
  const sortable = (release: string): string => release.slice(1).replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  return sortable(tag) < sortable(newest);
}
