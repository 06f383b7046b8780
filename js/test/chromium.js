import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Starts the browser that GRIDTURN_CHROMIUM names, or else one that is installed. */
export function launchChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const installed = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const mac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  const found = process.env.GRIDTURN_CHROMIUM ?? [...installed, mac, chromium.executablePath()].find(existsSync);
  assert(found, "these tests need Chromium: set GRIDTURN_CHROMIUM, or run `npx playwright-core install chromium`");
  return chromium.launch({ executablePath: found });
}
