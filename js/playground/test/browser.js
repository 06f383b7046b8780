// Builds the page, serves it on localhost, and works it in Chromium as a user would.
// GRIDTURN_CHROMIUM names the browser, and GRIDTURN_SCREENSHOTS a folder to keep pictures of it in.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build, preview } from "vite";

import { launchChromium } from "../../test/chromium.js";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "gridturn-playground-"));
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

let browser, server;

before(async () => {
  const config = { root: join(repository, "js", "playground"), logLevel: "error", build: { outDir: join(scratch, "site") } };
  await build(config);
  // A static host may put the page in any folder.
  server = await preview({ ...config, base: "/some/folder/", preview: { host: "127.0.0.1", port: 0 } });
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  await server?.close();
  rmSync(scratch, { recursive: true, force: true });
});

/** A test with the page open at `fragment`. It fails if the page throws, logs an error or asks another host for anything. */
export function visit(name, fragment, work, device = DESKTOP) {
  test(name, { timeout: 300_000 }, async () => {
    const [address] = server.resolvedUrls.local;
    const context = await browser.newContext({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
    const faults = [];
    context.on("weberror", (event) => faults.push(event.error().stack));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!/^(data|blob):/.test(request.url()) && !request.url().startsWith(address)) faults.push(request.url());
    });
    try {
      await work(await User.at(context, `${address}#${fragment}`));
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

export class User {
  static async at(context, link) {
    const user = Object.assign(new User(), { page: await context.newPage() });
    await user.page.goto(link);
    await user.figures();
    return user;
  }

  /** Waits for the answer, and gives its exact figures by their labels. */
  async figures() {
    await this.page.locator('#answer[aria-busy="false"] dl').waitFor({ timeout: 120_000 });
    const read = (rows) => rows.map((row) => [row.querySelector("dt").textContent, row.querySelector("data").value]);
    return Object.fromEntries(await this.page.locator("#answer dl > div").evaluateAll(read));
  }

  async cost() {
    return Number(Object.values(await this.figures())[0]);
  }

  async notes() {
    await this.figures();
    return this.page.locator("#notes").textContent();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  choose(name) {
    return this.page.getByRole("radio", { name, exact: true }).click();
  }

  /** Sets a rule, an option or a flag, by the name of its flag. */
  async set(name, value) {
    const control = this.page.locator(`.field [name="${name}"]`).filter({ visible: true });
    const isOption = (await this.page.locator(`#question [name="${name}"]`).count()) > 0;
    const more = isOption ? this.page.getByText("Options").filter({ visible: true }) : this.page.getByText("Show all");
    if ((await control.count()) === 0) await more.click();
    if (typeof value === "boolean") return control.setChecked(value);
    if (await control.evaluate((element) => element.matches("select"))) return control.selectOption(value);
    await control.fill(value);
    return control.blur();
  }

  /** Opens a map from a path, or from a name and its content. */
  async open(file, content) {
    await this.press("Open");
    await this.page.getByLabel("Map file").setInputFiles(content ? { name: file, mimeType: "", buffer: Buffer.from(content) } : file);
    await this.page.waitForFunction(() => document.querySelector("dialog[open] .trouble")?.textContent !== "");
  }

  async blank(rows, cols, layers = 1) {
    await this.press("Open");
    for (const [name, size] of Object.entries({ Rows: rows, Columns: cols, Layers: layers })) {
      await this.page.getByLabel(name, { exact: true }).fill(String(size));
    }
    await this.press("New empty map");
    this.size = { rows, cols };
  }

  /** Where a cell of the last `blank` map is on the screen, while all of it shows. */
  async spot([row, col]) {
    const { x, y, width, height } = await this.page.locator("#map").boundingBox();
    const { rows, cols } = this.size;
    const scale = Math.min((width - 44) / cols, (height - 44) / rows, 57.6);
    return { x: x + width / 2 + (col + 0.5 - cols / 2) * scale, y: y + height / 2 + (row + 0.5 - rows / 2) * scale };
  }

  /** Drags through cells, and does `meanwhile` before letting go. */
  async drag(cells, meanwhile) {
    const { mouse } = this.page;
    for (const [at, cell] of cells.entries()) {
      const { x, y } = await this.spot(cell);
      await mouse.move(x, y);
      if (at === 0) await mouse.down();
    }
    await meanwhile?.();
    await mouse.up();
  }

  /** Each argument has the cell under every finger at one moment. */
  async touch(...moments) {
    this.screen ??= await this.page.context().newCDPSession(this.page);
    for (const [at, cells] of moments.entries()) {
      const touchPoints = await Promise.all(cells.map(async (cell, id) => ({ id, ...(await this.spot(cell)) })));
      const type = cells.length > (moments[at - 1]?.length ?? 0) ? "touchStart" : "touchMove";
      await this.screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await this.screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async draw(tool, ...cells) {
    await this.choose(tool);
    await this.drag(cells);
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** What the button Copy puts on the clipboard, in the dialog that the button `name` opens. */
  async copied(name, language) {
    await this.press(name);
    if (language) await this.choose(language);
    await this.press("Copy");
    await this.page.locator("dialog[open]").getByText("Copied.").waitFor();
    const text = await this.page.evaluate(() => navigator.clipboard.readText());
    await this.press("Close");
    return text;
  }

  /** The file that Save gives. */
  async saved(kind) {
    await this.figures();
    await this.press("Save");
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(kind)]);
    return readFileSync(await file.path());
  }

  async screenshot(name) {
    const folder = process.env.GRIDTURN_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }
}
