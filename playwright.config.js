import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./scripts/lib/browsers.mjs";

export default defineConfig({
  globalSetup: "./tests/support/make-fixtures.mjs",
  // A proof takes every core.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  expect: { timeout: 60_000 },
  use: { launchOptions: chromiumLaunchOptions() },
  projects: [
    { name: "browser", testDir: "tests/browser", timeout: 180_000 },
    { name: "packaging", testDir: "tests/packaging", timeout: 1_200_000 },
  ],
});
