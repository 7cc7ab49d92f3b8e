import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path) => fileURLToPath(new URL(`ts/${path}`, import.meta.url));

export default defineConfig({
  test: {
    // A proof takes every core.
    fileParallelism: false,
    projects: [
      {
        // These import ts/ itself, and need no build.
        test: { name: "unit", include: ["tests/unit/*.test.mjs"], testTimeout: 60_000 },
        resolve: { alias: { "#host": source("host/node.ts"), "#thread": source("host/node-thread.ts") } },
      },
      {
        test: {
          name: "node",
          include: ["tests/node/*.test.mjs"],
          globalSetup: "tests/support/make-fixtures.mjs",
          setupFiles: "tests/support/after-each-file.mjs",
          // These run the built package as Node loads it, untransformed.
          server: { deps: { external: [/\/dist\//] } },
          testTimeout: 180_000,
        },
      },
    ],
  },
});
