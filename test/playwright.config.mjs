import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: process.env.MCP_HOST_RESULTS ?? '../test-results',
  workers: 1,
  timeout: 180_000,
  expect: { timeout: process.env.CI ? 30_000 : 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: ['editor', 'interop'].map((name) => ({ name, testDir: name, testMatch: '*.spec.{mjs,ts}' })),
});
