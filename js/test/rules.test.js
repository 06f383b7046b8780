import assert from "node:assert/strict";
import { test } from "node:test";

import { Grid, Router } from "gridturn";
import { assertClose, on, open } from "./support.js";

const SQUARE = ".../.../...";
const RAMP = { elevation: [0, 1], cellSize: 10 };
const LANE = "#####/...../...../.....";

/** For each rule: a map, rules that use it, the cost of the route, and perhaps options of `load` and ends. */
const EFFECTS = {
  headings: [SQUARE, { headings: 8 }, 2 * Math.SQRT2],
  stepCost: [SQUARE, { stepCost: 2.5 }, 10],
  turnCost: [SQUARE, { turnCost: { 45: 1, 90: 7 } }, 11],
  maxTurn: [SQUARE, { maxTurn: 45 }, null],
  corners: [".#/#.", { headings: 8, corners: "cut" }, Math.SQRT2],
  charge: ["..", { charge: "mean" }, 2, { weights: [1, 3] }],
  lengths: [SQUARE, { lengths: { E: 3 } }, 8],
  measure: [SQUARE, { measure: "ground" }, 20, { cellSize: 5 }],
  minRun: [SQUARE, { minRun: 3 }, null],
  minRunDistance: [SQUARE, { minRunDistance: 11 }, null, { cellSize: 5 }],
  maxRun: [SQUARE, { turnCost: 1, maxRun: 1 }, 7],
  minEndRun: [SQUARE, { minRun: 3, minEndRun: 2 }, 4],
  endTurns: ["...", { endTurns: "none" }, null, {}, [[0, 0, "S"]]],
  clearance: [LANE, { clearance: 1 }, null, {}, [[1, 0]]],
  clearanceDistance: [LANE, { clearanceDistance: 4 }, null, { cellSize: 2 }, [[2, 0]]],
  maxGrade: ["..", { maxGrade: { up: 9 } }, null, RAMP],
  slopeCost: ["..", { slopeCost: { "-20": 5, 0: 1, 20: 3 } }, 2, RAMP],
  friction: ["..", { slopeCost: "langmuir", friction: 2 }, 3.32, RAMP],
  size: [SQUARE, { size: [2, 3] }, 1],
  body: [LANE, { body: [1.2, 1.2] }, null, {}, [[1, 1], [2, 3]]],
  standoff: ["##/..", { standoff: 2 }, 1.5, {}, [[1, 0]]],
  standoffCost: ["##/..", { standoff: 2, standoffCost: 4 }, 3, {}, [[1, 0]]],
  reverseCost: ["...", { turnCost: 9, reverseCost: 3 }, 6, {}, [[0, 0, "W"]]],
  switchCost: [".../#.#", { turnCost: 9, maxTurn: 90, reverseCost: 1, switchCost: 5, endTurns: "none" }, 27, {}, [[0, 0, "E"], [0, 2, "W"]]],
  turnRadius: [SQUARE, { turnRadius: 3 }, null],
  minimize: [SQUARE, { minimize: "turns" }, 12, { weights: [1, 1, 9, 10, 1, 1, 1, 1, 1] }],
  start: [SQUARE, { start: [1, 1, "N"], turnCost: 1 }, 4],
  to: [SQUARE, { to: [0, 1] }, 1],
};

for (const [key, [map, rules, cost, reading, ends = []]] of Object.entries(EFFECTS)) {
  test(key, () => {
    const costUnder = (given) => on(map, given, reading).route(...ends).cost;
    if (cost === null) assert.equal(costUnder(rules), null);
    else assertClose(costUnder(rules), cost);
    assert.notEqual(costUnder({ ...rules, [key]: undefined }), costUnder(rules));
    assert.equal(costUnder(on(map, rules, reading).rules), costUnder(rules));
  });
}

test("modulus", () => {
  const router = open(5, 5, { headings: ["E", "S"], modulus: 9n });
  assert.deepEqual([{}, { modulus: 8 }, { modulus: null }].map((it) => router.count(null, null, it)), [7n, 6n, 70n]);
});

test("no rule is left untested", () => {
  assert.deepEqual(Router.ruleInfo().map((rule) => rule.key).toSorted(), [...Object.keys(EFFECTS), "modulus"].toSorted());
});

test("options override a rules file, and that a preset", () => {
  const rules = "turn-cost = 7\nstep-cost = 2\nmax-run = 1";
  const inForce = open(3, 3, { preset: "racetrack", rules, stepCost: 3, maxRun: null }).rules;
  assert.deepEqual([inForce.maxTurn, inForce.turnCost, inForce.stepCost, inForce.maxRun], ["90", "7", "3", undefined]);
});

test("each preset gives its own rules", () => {
  const grid = new Grid({ rows: 3, cols: 3, elevation: new Float32Array(9) });
  for (const preset of Router.presets()) assert.deepEqual(new Router(grid, { preset }).rules, Router.preset(preset));
  assert.equal(Router.preset("racetrack").turnCost, "500");
});

test("a body of points is the same as its box", () => {
  const points = [[0.6, 0.6], [0.6, -0.6], [-0.6, -0.6], [-0.6, 0.6]];
  const fields = [points, [1.2, 1.2], "1.2x1.2"].map((body) => on(LANE, { body }).field({ to: [2, 3] }));
  assert.deepEqual(fields, Array(3).fill(fields[0]));
  assert.equal(fields[0].filter(Number.isFinite).length, 3);
});

test("a default end may have a layer", () => {
  const router = new Router(new Grid({ layers: 2, rows: 2, cols: 2 }), { headings: 6, start: [1, 0, 1, "S"] });
  assert.deepEqual(router.route().from, [1, 0, 1, "S"]);
  assert.deepEqual(router.headings, ["E", "S", "W", "N", "U", "D"]);
});
