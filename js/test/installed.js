// Installs the package in a project outside the checkout, and uses it there in each way that a user may.
// It comes from `npm pack`, or with `--git` from the last commit, which is built afresh.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";

import { launchChromium } from "./chromium.js";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
const project = realpathSync(mkdtempSync(join(tmpdir(), "gridturn-")));
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" });
const LOCAL = { host: "127.0.0.1", port: 0 };
const VITE = { root: project, configFile: false, logLevel: "error", server: LOCAL, preview: LOCAL };

let browser;

before(async () => {
  cpSync(join(checkout, "js", "test", "project"), project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const packed = () => `./${run("npm", "pack", "--silent", checkout).trim()}`;
  run("npm", "install", "--no-audit", process.argv.includes("--git") ? `git+${pathToFileURL(checkout)}` : packed());
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  rmSync(project, { recursive: true, force: true });
});

async function assertPageWorks(server) {
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  try {
    await page.goto(server.resolvedUrls.local[0]);
    await Promise.race([failure, page.locator("#worker:not(:empty)").waitFor({ timeout: 120_000 })]);
    assert.deepEqual(await page.locator("output").allTextContents(), ["900", "6"]);
  } finally {
    await page.close();
    await server.close();
  }
}

test("it brings no other package", () => {
  assert.deepEqual(readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith(".")), ["gridturn"]);
});

test("in Node", () => {
  const script = 'import("gridturn").then(({ load, Router }) => console.log(`${new Router(load("...")).route().cost}`))';
  assert.equal(run(process.execPath, "--eval", script), "2\n");
});

test("its types take what is right and refuse what is wrong", () => {
  const tsc = join(checkout, "node_modules", "typescript", "bin", "tsc");
  assert.equal(run(process.execPath, tsc, "--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022", "types.ts"), "");
});

test("in a plain page and its worker", async () => {
  const site = join(project, "plain");
  mkdirSync(site);
  cpSync(join(project, "node_modules", "gridturn", "js", "dist", "index.js"), join(site, "gridturn.js"));
  for (const name of ["index.html", "worker.js"]) {
    writeFileSync(join(site, name), readFileSync(join(project, name), "utf8").replace('"gridturn"', '"./gridturn.js"'));
  }
  // A preview only serves the files as they are.
  await assertPageWorks(await preview({ ...VITE, build: { outDir: site } }));
});

test("under Vite's development server", async () => {
  await assertPageWorks(await (await createServer(VITE)).listen());
});

test("built by Vite", async () => {
  await build(VITE);
  await assertPageWorks(await preview(VITE));
});
