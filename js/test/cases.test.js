// The command's tables of cases, with their flags as options.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { load, Router } from "gridturn";
import { assertClose, REAL, ROOT, shared, SHARED } from "./support.js";

const RULES = new Set(["preset", ...Router.ruleInfo().map((rule) => rule.key)]);
const numbers = (text) => text.split(/[:,]/).map((part) => (/^\d+$/.test(part) ? Number(part) : part));

function answer({ map, args, files }) {
  const [question, ...flags] = args.split(" --");
  const [reading, rules, options, ends] = [{ layers: [] }, {}, {}, {}];
  const table = (name) => files[name].trim().split(/\s+/).map(Number);
  for (const flag of flags) {
    const [, name, value] = /^([\w-]+)[ =]?(.*)/.exec(flag);
    const key = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    if (key === "from" || key === "to") (ends[key] ??= []).push(numbers(value));
    else if (key === "via") (options.via ??= []).push(numbers(value));
    else if (RULES.has(key)) rules[key] = value;
    else if (key === "layer") reading.layers.push(files[value]);
    else if (key === "elevation") reading.elevation = table(value);
    else if (key === "headingWeights") reading.headingWeights = { [value.split("=")[0]]: table(value.split("=")[1]) };
    else if (key === "links") {
      const rows = files[value].trim().split("\n").slice(1).map(numbers);
      reading.links = rows.map((row) => [row.slice(0, 2), row.slice(2, 4), row[4]]);
    } else {
      const typed = value === "" || (Number.isNaN(Number(value)) ? value : Number(value));
      (["cells", "legend", "nodata", "cellSize"].includes(key) ? reading : options)[key] = typed;
    }
  }
  const found = new Router(load(map.join("\n"), reading), rules)[question](ends.from, ends.to, options);
  return question === "count" ? { count: String(found) } : { ...found, cell_count: found.cells?.length };
}

async function runTable(context, text) {
  for (const row of JSON.parse(text)) {
    await context.test(row.name, () => {
      if (row.expect.exit) return assert.throws(() => answer(row), { name: "Error" });
      const found = answer(row);
      for (const [key, value] of Object.entries(row.expect)) {
        if (key === "cost" && value !== null) assertClose(found.cost, value);
        else assert.deepEqual(found[key], value);
      }
    });
  }
}

const TABLES = join(ROOT, "crates", "gridturn-cli", "tests", "cases");
for (const name of readdirSync(TABLES)) test(name, (context) => runTable(context, readFileSync(join(TABLES, name))));

test("published answers", REAL, (context) => runTable(context, shared("cases/published.json")));

test("the published lengths of the Moving AI scenarios", REAL, () => {
  const scenarios = readdirSync(join(SHARED, "data", "movingai")).filter((name) => name.endsWith(".scen"));
  assert.ok(scenarios.length > 0);
  for (const name of scenarios) {
    const router = new Router(load(shared(`data/movingai/${name.slice(0, -5)}`)), { preset: "octile" });
    const rows = String(shared(`data/movingai/${name}`)).trim().split("\n").slice(1);
    for (const row of rows.filter((_, at) => at % 100 === 50)) {
      const [x, y, goalX, goalY, length] = row.split(/\s+/).slice(4).map(Number);
      // Some files give two decimals, and some six digits.
      if (length > 0) assert.ok(Math.abs(router.route([y, x], [goalY, goalX]).cost - length) < 0.011, row);
    }
    router.free();
  }
});
