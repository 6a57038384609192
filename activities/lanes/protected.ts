import picomatch from "picomatch";
import type { Settings } from "../settings/schema.ts";

/** What runs with someone's authority, or tells a drain what to do. */
const ALWAYS = [
  ".abcd/**",
  ...[".github/workflows/**", ".github/actions/**", ".gitlab-ci.yml", ".gitlab/ci/**", ".circleci/**", ".buildkite/**"],
  ...[".forgejo/workflows/**", ".gitea/workflows/**", ".travis.yml", "Jenkinsfile", "azure-pipelines.yml"],
  ...[
    "bitbucket-pipelines.yml",
    ".husky/**",
    ".githooks/**",
    "{,.}lefthook*",
    ".pre-commit-config.yaml",
    ".gitmodules",
  ],
  ...["**/.claude/**", "**/.codex/**", "**/.mcp.json"],
];

export const protectedPaths = (settings: Settings): string[] => [...ALWAYS, ...settings.protect];

/** A folder's name protects what is in it. Case is ignored, as it is by the file systems that most laptops have. */
export function isProtected(settings: Settings): (path: string) => boolean {
  const patterns = protectedPaths(settings).map((pattern) => pattern.replace(/^\.?\/|\/$/g, ""));
  const matches = picomatch([...patterns, ...patterns.map((pattern) => `${pattern}/**`)], { dot: true, nocase: true });
  return (path) => matches(path);
}
