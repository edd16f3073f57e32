import { defineConfig } from "@playwright/test";
import { firefoxOptions, launchOptions } from "./tests/browser.js";

export default defineConfig({
  testDir: "tests",
  workers: 2,
  fullyParallel: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { viewport: { width: 1366, height: 768 } },
  projects: [
    { name: "chromium", use: { launchOptions, permissions: ["clipboard-read", "clipboard-write"] } },
    {
      name: "firefox",
      // Playwright drives a stock Firefox over WebDriver BiDi, which cannot drag a folder or reach a worker.
      // From 1.65 on, Playwright sends a command that Firefox ESR 153 lacks, so package.json holds it back.
      grepInvert: /@chromium/,
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: firefoxOptions },
    },
  ],
});
