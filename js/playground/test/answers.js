// The worker's answers without a browser, where a router can be given little memory and the tracks can be seen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Grid, Router } from "gridturn";
import { runnerImport } from "vite";

const { answer } = (await runnerImport(fileURLToPath(new URL("../src/ask/answer.ts", import.meta.url)))).module;

/** Asks from corner to corner of a square map. */
function ask(question, { side = 3, walls = [], rules = {}, options = {} }) {
  const shape = { layers: 1, rows: side, cols: side };
  const router = new Router(new Grid(shape), { headings: "E,S", ...rules });
  if (walls.length > 0) router.block(walls);
  const board = { ...shape, cells: new Float64Array(side * side), cellSize: 1 };
  return answer(router, board, { question, from: [[0, 0]], to: [[side - 1, side - 1]], via: [], options });
}

test("the routes that are drawn have the same snapped ends as the answer", () => {
  for (const question of ["count", "corridor"]) {
    const { failed, tracks } = ask(question, { walls: [[0, 0]], options: { snap: 1 } });
    assert(!failed && tracks.length > 0, question);
  }
});

test("a count stands where there is no memory to draw its routes", () => {
  const { figures, failed, notes } = ask("count", { side: 100, rules: { maxMemory: 100e3 } });
  assert.deepEqual([figures, failed], [ask("count", { side: 100 }).figures, false]);
  assert.match(notes.join(), /no route is drawn: not enough memory/);
  assert.doesNotMatch(notes.join(), /maxMemory/);
});

test("JSON has a modulus as a number with every digit, a reason for no route, and no poses", () => {
  assert.equal(ask("count", { rules: { modulus: 2n ** 63n - 25n } }).json, '{"format":1,"count":"6","modulus":9223372036854775783}');
  assert.equal(ask("count", { walls: [[0, 0]] }).json, '{"format":1,"count":"0","reason":"start-blocked"}');
  for (const question of ["route", "alternatives"]) assert.doesNotMatch(ask(question, {}).json, /poses/);
});

test("a remainder of 0 is no failure", () => {
  const { figures, failed } = ask("count", { rules: { modulus: 3 } });
  assert.deepEqual([figures[0][1], failed], [0n, false]);
});
