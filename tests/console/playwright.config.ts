import { execFileSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const chromium =
  process.env.SERIN_CHROMIUM ??
  execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  globalSetup: "./stack.ts",
  outputDir: "../../build/test-results/console",
  testMatch: process.env.SERIN_BENCH ? "*.bench.ts" : "*.spec.ts",
  // The workloads suite runs that one, on a stack that has a cluster.
  testIgnore: process.env.SERIN_CONSOLE_APP ? [] : "workloads.spec.ts",
  // They share one stack, and some change its environments.
  workers: 1,
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: [["list"], ["json", { outputFile: "../../build/test-results/console.json" }]],
  use: {
    viewport: { width: 1360, height: 860 },
    locale: "en-GB",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    contextOptions: { reducedMotion: "reduce" },
    launchOptions: {
      executablePath: chromium,
      args: [
        "--disable-quic",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    },
  },
});
