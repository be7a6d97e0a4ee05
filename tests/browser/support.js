// Grades classes with the real binary, and opens the pages that it writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} Device */

const { GRIDGRADE, CHROMIUM } = process.env;
assert(GRIDGRADE && CHROMIUM, "start these tests with tests/browser/run");

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "gridgrade-pages-"));

/** @type {Record<string, Device>} */
export const devices = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
  dark: { viewport: { width: 1280, height: 800 }, colorScheme: "dark" },
};

export const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
  ],
});

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @param {string[]} args */
export const gridgrade = (...args) =>
  execFileSync(resolve(GRIDGRADE), args, {
    encoding: "utf8",
    stdio: "pipe",
    env: { ...process.env, XDG_CACHE_HOME: join(scratch, "cache") },
  });

/** @param {string[]} args */
export function grade(...args) {
  const out = mkdtempSync(join(scratch, "out-"));
  gridgrade("grade", ...args, "--out", out);
  return { out, results: JSON.parse(readFileSync(join(out, "results.json"), "utf8")) };
}

/**
 * Uses a page, and fails if it logs an error, opens a dialog or asks for anything but a page.
 * @param {string} file @param {Device} device @param {(page: Page) => Promise<void>} use
 */
export async function visit(file, device, use) {
  const page = await browser.newPage({ ...device, offline: true });
  /** @type {string[]} */
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  try {
    await page.goto(pathToFileURL(file).href);
    await use(page);
    assert.deepEqual(troubles, []);
  } finally {
    await page.close();
  }
}

/** @param {Page} page */
export async function assertFitsItsScreen(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width, `${page.url()} scrolls sideways`);
}

/** Checks the WCAG A and AA rules that a program can, contrast among them. @param {Page} page */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await page.evaluate(
    'axe.run({ preload: false, runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] })',
  );
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  assert.deepEqual(found, [], page.url());
}

/** Presses Tab until the focus is on `selector`. @param {Page} page @param {string} selector */
export async function tabTo(page, selector) {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    if (await page.locator(`${selector}:focus`).count()) return;
  }
  assert.fail(`Tab never reaches ${selector}`);
}
