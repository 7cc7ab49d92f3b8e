import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/node/*.test.mjs"],
    globalSetup: "tests/support/make-fixtures.mjs",
    setupFiles: "tests/support/after-each-file.mjs",
    // The tests run the built package as Node loads it, untransformed.
    server: { deps: { external: [/\/dist\//] } },
    // A proof takes every core.
    fileParallelism: false,
    testTimeout: 180_000,
  },
});
