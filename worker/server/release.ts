import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { execa } from "execa";

export const TEMPORAL_VERSION = "1.7.0";

const SHA256: Record<string, string> = {
  linux_amd64: "8b5de72e622f4ae062d0d5d948ca398de6212d63b2f25766a1cb810a3dc2d0ed",
  linux_arm64: "f78d8cf0353b4e04c9024f11e66eaba372f07efe9956de0f41cf03bd31c302f3",
  darwin_amd64: "a289156e464bdbb667a125b5e94abeab98a74814771ea4828731970cab4e907c",
  darwin_arm64: "88a59ea7b1a51309a873e2a914360865123d5b36528d55f8d7c34c6d79007fda",
};

export type Release = { url: string; sha256: string };

/** Temporal's own archive for this machine, if it publishes one. */
export function officialRelease(): Release | undefined {
  const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;
  const archive = `v${TEMPORAL_VERSION}/temporal_cli_${TEMPORAL_VERSION}_${platform}.tar.gz`;
  const sha256 = SHA256[platform];
  return sha256 ? { url: `https://github.com/temporalio/cli/releases/download/${archive}`, sha256 } : undefined;
}

/** Returns the path of the binary, inside `folder`. Nothing is unpacked before its checksum has matched. */
export async function downloadRelease(
  release: Release,
  folder: string,
  onProgress: (line: string) => void,
): Promise<string> {
  const bytes = await download(release.url, onProgress);
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  if (sha256 !== release.sha256) throw new Error(`its SHA-256 is ${sha256}, and should be ${release.sha256}`);
  await writeFile(path.join(folder, "release.tar.gz"), bytes);
  await execa("tar", ["-xzf", "release.tar.gz", "--no-same-owner", "temporal"], { cwd: folder });
  return path.join(folder, "temporal");
}

async function download(url: string, onProgress: (line: string) => void): Promise<Buffer> {
  const response = await fetch(url).catch((error: Error) => {
    throw error.cause instanceof Error && error.cause.message ? error.cause : error;
  });
  if (!response.ok || !response.body) throw new Error(`the answer was ${response.status} ${response.statusText}`);
  const chunks: Uint8Array[] = [];
  let [bytes, shown] = [0, 0];
  for await (const chunk of response.body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes >= (shown + 10) * 1e6) {
      shown += 10;
      onProgress(`  ${shown} MB so far`);
    }
  }
  return Buffer.concat(chunks);
}
