import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** The long files go first, so that none of them is left running alone at the end. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) =>
      [/install/, /e2e|workflows|chaos/, /./].findIndex((kind) => kind.test(moduleId.split("/test/").at(-1)));
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig({
  test: {
    globalSetup: ["test/support/temporal-binary.ts"],
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
  },
});
