import { defineConfig } from "@playwright/test";

const PORT = 41730;

export default defineConfig({
  testDir: "tests",
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "bench", testMatch: "bench.ts" },
  ],
  outputDir: "../target/web/results",
  timeout: 120_000,
  expect: { timeout: 60_000 },
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  use: {
    // A folder, as on GitHub Pages.
    baseURL: `http://127.0.0.1:${PORT}/caniwin/`,
    locale: "en-GB",
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: process.env.CHROMIUM || undefined },
  },
  webServer: { command: `vite preview --port ${PORT} --strictPort --base /caniwin/`, port: PORT },
});
