// Bundled, because loading hundreds of small modules would be most of a command's time.
import { rm, writeFile } from "node:fs/promises";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: [
    "activities/wall/confine.ts",
    "cli/abcd.ts",
    "cli/demo/scripted-agent.ts",
    "worker/keeper.ts",
    "worker/ui-keeper.ts",
    "worker/worker.ts",
  ],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["@temporalio/*", "@anthropic-ai/sandbox-runtime"],
  // Its default entry is UMD, whose requires a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  banner: { js: 'import { createRequire as $require } from "node:module"; const require = $require(import.meta.url);' },
});
const { code } = await bundleWorkflowCode({
  workflowsPath: `${import.meta.dirname}/workflows/index.ts`,
  logger: new DefaultLogger("WARN"),
});
// The SDK looks up every promise that a workflow makes in the source map, and the bundle reads well without one.
const emptyMap = btoa(JSON.stringify({ version: 3, file: "workflows.js", sources: [], names: [], mappings: "" }));
await writeFile("dist/workflows.js", code.replace(/(?<=sourceMappingURL=data:[^,]*,)[\w+/=]+\s*$/, emptyMap));
