// The JavaScript blocks of each page run in order as one script. A line that ends `// => value` must give it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Grid, Router } from "gridturn";
import { ROOT } from "./support.js";

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];

for (const page of pages.filter((name) => name.endsWith(".md"))) {
  const blocks = Array.from(read(page).matchAll(/^```js\r?\n(.*?)^```/gms), ([, code]) => code);
  if (blocks.length === 0) continue;
  const script = blocks.join("").replace(/^( *)(.+); +\/\/ => (.+)$/gm, "$1assert.deepEqual($2, $3);");
  const input = `import assert from "node:assert/strict";\n${script}`;
  test(page, () => void execFileSync(process.execPath, ["--input-type=module"], { cwd: ROOT, input }));
}

test("the manual names every member", () => {
  const members = [Grid.prototype, Router.prototype, Router].flatMap(Object.getOwnPropertyNames);
  const manual = `${read("docs/javascript.md")} constructor prototype length name`;
  assert.deepEqual(members.filter((name) => !new RegExp(`\\b${name}\\b`).test(manual)), []);
});

test("the package has the version of the crates, and its lock file names no registry", () => {
  assert.equal(JSON.parse(read("package.json")).version, /^version = "(.*)"/m.exec(read("Cargo.toml"))[1]);
  assert.doesNotMatch(read("package-lock.json"), /"resolved"/);
});
