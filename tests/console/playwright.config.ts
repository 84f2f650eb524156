import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { BUILD } from "./server";

export default defineConfig({
  outputDir: join(BUILD, "tests/console/results"),
  // Benchmarks are run by name: AKIN_BENCH=1 npm test.
  testMatch: process.env.AKIN_BENCH ? "*.bench.ts" : "*.spec.ts",
  reporter: "list",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    locale: "en-GB",
    viewport: { width: 1280, height: 860 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    },
  },
});
