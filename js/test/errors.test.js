import assert from "node:assert/strict";
import { test } from "node:test";

import { Grid, load, Router } from "gridturn";
import { example, open, seeded } from "./support.js";

const router = open(3, 3);
const REFUSALS = [
  [() => new Grid(), /rows and cols/],
  [() => new Grid([[0, 1]]), /must be an object/],
  [() => new Grid({ rows: 0, cols: 3 }), /no cells/],
  [() => new Grid({ rows: 1.5, cols: 3 }), /rows must be a whole number/],
  [() => new Grid({ rows: 70000, cols: 70000 }), /too large/],
  [() => new Grid({ rows: 2, cols: 2, blocked: [0, 1, 0] }), /blocked has 3 items.*needs 4/],
  [() => new Grid({ rows: 30000, cols: 30000, weights: [1] }), /weights has 1 items/],
  [() => new Grid({ blocked: [[0, 1], [0]] }), /blocked\[1\] has 1 items/],
  [() => new Grid({ blocked: [[0, "1"]] }), /blocked\[0\]\[1\] must be a number/],
  [() => new Grid({ weights: [[1, NaN]] }), /0,1/],
  [() => new Grid({ rows: 1, cols: 1, no_turn: [1] }), /did you mean "noTurn"/],
  [() => load("..\n.?", { name: "level.txt" }), /level.txt: line 2.*legend: /],
  [() => load("maps/level.txt"), /content of a file, not its name/],
  [() => load(Promise.resolve("..")), /await/],
  [() => load(example("store.png").subarray(0, 60)), /the map: /],
  [() => load(example("store.png"), { maxMemory: 100 }), /memory/],
  [() => new Router({ rows: 3, cols: 3 }), /must be a Grid/],
  [() => open(3, 3, { turncost: 1 }), /did you mean "turnCost"/],
  [() => open(3, 3, { turnCost: -1 }), /turnCost: /],
  [() => open(3, 3, { preset: "octlie" }), /octile/],
  [() => open(3, 3, { rules: "turn-cost = [" }), /rules: /],
  [() => open(3, 3, { maxGrade: 5 }), /elevation/],
  [() => open(900, 900, { maxMemory: 1e5 }).field({ to: [0, 0] }), /maxMemory/],
  [() => router.route([0, 3]), /0,3/],
  [() => router.route([-1, 0]), /start must be \[row, col\]/],
  [() => router.route({ x: 0, y: 0 }), /start must be \[row, col\]/],
  [() => router.route([0, 0, "up north"]), /up north/],
  [() => router.route([0, 0], []), /to has no cells/],
  [() => router.route([0, 0], [1, 1], { via: [0, 1, "E"] }), /via must be/],
  [() => router.routes([[0, 0]], [[0, 1], [0, 2]]), /do not pair up/],
  [() => router.field({}), /either to or start/],
  [() => router.count(), /cheapest: true/],
  [() => router.corridor(null, null, { within: "wide" }), /wide/],
  [() => router.matrix([0, 0]), /no cells/],
  [() => router.layout([{ name: "a" }]), /nets\[0\].ends/],
  [() => router.locate(0, 0), /no coordinates/],
  [() => router.fence([0, 0], "NE"), /NE/],
  [() => router.link([0, 0], [1, 1]), /cost must be a number/],
];

for (const [call, message] of REFUSALS) {
  test(String(call).slice(6), () => {
    assert.throws(call, message);
    assert.equal(router.route().cost, 4);
  });
}

test("no argument of any kind makes a trap or a panic", () => {
  const random = seeded(2);
  const pick = (items) => items[random(items.length)];
  const numbers = [0, 1, 2, 3, -1, 0.5, 1e-300, 1e300, NaN, Infinity, 2 ** 31, 2 ** 32 - 1, 2 ** 53];
  const odd = [undefined, null, true, "", "E", "U", "5%", "é", 5n, [], {}, Symbol("odd"), () => 1, new Uint8Array(16)];
  const value = () => pick([() => pick(numbers), () => pick(numbers), () => pick(odd), () => [pick(numbers), pick(numbers)]])();
  const cell = () => (random(6) ? [random(4), random(4)] : value());
  const option = (keys) => ({ [pick(keys)]: value() });
  const ends = ["snap", "fromHeading", "toHeading"];
  const rules = Router.ruleInfo().map((rule) => rule.key);
  const parts = ["blocked", "weights", "links", "starts", "cellSize", "layerHeight", "zones", "georef", "fences", "nodata"];
  const square = { rows: 4, cols: 4, elevation: new Float64Array(16) };
  const calls = [
    (it) => it.route(cell(), cell(), option([...ends, "via", "maxCost", "closest", "algorithm", "poses"])),
    (it) => it.routes(cell(), [cell(), cell()], option(ends)),
    (it) => it[pick(["field", "fields", "flow", "nearest"])]({ to: cell(), ...option(["snap", "maxCost", "byHeading"]) }),
    (it) => it.count(cell(), cell(), { cheapest: true, ...option(["modulus"]) }),
    (it) => it.sample(cell(), cell(), value(), { cheapest: true }),
    (it) => it.corridor(cell(), cell(), option(["within"])),
    (it) => it.check([cell(), cell(), cell()]),
    (it) => it.matrix(cell(), [cell(), cell()], option(ends)),
    (it) => it.alternatives(cell(), cell(), option(["count", "within", "apart", "maxOverlap"])),
    (it) => it.layout(["a", "b"].map((name) => ({ name, ends: [cell(), cell()] })), option([...ends, "gap", "crossingCost"])),
    (it) => it[pick(["block", "setWeight", "fence"])](cell(), value()),
    (it) => it[pick(["link", "unlink"])](cell(), cell(), value()),
    () => new Router(new Grid({ ...square, ...option(parts) })).route(),
    () => load(".#\n..", option(["skipLines", "skipFooter", "band", "legend", "separator", "layers", "maxMemory"])),
  ];
  let answers = 0;
  for (let round = 0; round < 4000; round++) {
    try {
      pick(calls)(new Router(new Grid(square), { maxMemory: 3e6, ...(random(3) ? {} : option(rules)) }));
      answers++;
    } catch (error) {
      assert.ok(error instanceof Error && !error.cause, `round ${round}: ${error.stack}`);
      assert.doesNotMatch(error.stack, /a bug in|Cannot (read|convert)|is not (a function|iterable)|recursive|null pointer/);
    }
  }
  assert.ok(answers > 500, `${answers} answers`);
});
