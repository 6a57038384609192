// Bundled, because loading hundreds of small modules would be most of a command's time.
import { rm, writeFile } from "node:fs/promises";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { build } from "esbuild";

/** These find files beside themselves, or are never loaded, so they stay where Temporal's SDK has them. */
const LEFT_IN_PLACE = /^(source-map|webpack|memfs|unionfs|@temporalio\/core-bridge\/common)$/;
const leaveInPlace = {
  name: "leave-in-place",
  setup(esbuild) {
    esbuild.onResolve({ filter: /^[a-z-]+$|^\.\/common$/ }, ({ path, importer }) => {
      const name = importer.endsWith("core-bridge/index.js") ? path.replace(".", "@temporalio/core-bridge") : path;
      return LEFT_IN_PLACE.test(name) ? { path: name, namespace: "in-place" } : undefined;
    });
    esbuild.onLoad({ filter: /./, namespace: "in-place" }, ({ path }) => ({
      contents: `module.exports = $require($sdk())("${path}");`,
    }));
  },
};

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: [
    "activities/wall/confine.ts",
    "cli/abcd.ts",
    "cli/demo/scripted-agent.ts",
    "worker/keeper.ts",
    "worker/ui-keeper.ts",
    "worker/worker.ts",
    // The SDK looks for these two beside itself.
    "node_modules/@temporalio/worker/lib/workflow/workflow-worker-thread.js",
    "node_modules/@temporalio/worker/lib/workflow-log-interceptor.js",
  ],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["@anthropic-ai/sandbox-runtime"],
  plugins: [leaveInPlace],
  logOverride: { "require-resolve-not-external": "silent" },
  // Its default entry is UMD, whose requires a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  banner: {
    js: `import { createRequire as $require } from "node:module";
const require = $require(import.meta.url), $sdk = () => require.resolve("@temporalio/worker");`,
  },
});
const { code } = await bundleWorkflowCode({
  workflowsPath: `${import.meta.dirname}/workflows/index.ts`,
  logger: new DefaultLogger("WARN"),
});
// The SDK looks up every promise that a workflow makes in the source map, and the bundle reads well without one.
const emptyMap = btoa(JSON.stringify({ version: 3, file: "workflows.js", sources: [], names: [], mappings: "" }));
await writeFile("dist/workflows.js", code.replace(/(?<=sourceMappingURL=data:[^,]*,)[\w+/=]+\s*$/, emptyMap));
