import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

const folders = (process.env.PATH ?? '').split(delimiter);
// The headless shell starts a page with much less work than the whole browser.
const executablePath = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);

export default defineConfig({
  testDir: 'e2e',
  outputDir: process.env.WEIR_E2E_OUT ?? 'test-results',
  globalSetup: './e2e/support/build.ts',
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  workers: process.env.CI ? 2 : 1,
  timeout: 150_000,
  expect: { timeout: 10_000 },
  reporter: 'list',
  use: { viewport: { width: 1440, height: 900 }, locale: 'en-GB', reducedMotion: 'reduce', actionTimeout: 15_000, screenshot: 'only-on-failure', launchOptions: { executablePath } },
});
