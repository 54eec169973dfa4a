// Opening the files of the current directory in Chromium. The first argument is where pictures go.
/* global getComputedStyle */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** Starts the Chromium that is on the `PATH`. */
export function launch() {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

/**
 * Gives `work` a page that can reach only files.
 * @param {(page: Page) => Promise<void>} work
 */
export async function withPage(work) {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 900, height: 640 } });
    await page.route(/^https?:/, (route) => route.abort());
    await work(page);
  } finally {
    await browser.close();
  }
}

/** @type {(page: Page, file: string) => Promise<unknown>} */
export const open = (page, file) => page.goto(pathToFileURL(file).href);

/** @type {(page: Page, name: string) => Promise<Buffer>} */
export const picture = (page, name) =>
  page.screenshot({ path: join(process.argv[2], `${name}.png`) });

/** @type {(element: import("playwright-core").Locator, property: string) => Promise<string>} */
export const style = (element, property) =>
  element.evaluate((it, name) => getComputedStyle(it).getPropertyValue(name), property);
