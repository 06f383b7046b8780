import assert from "node:assert/strict";
import { test } from "node:test";

import { Grid, load, Router } from "gridturn";
import { assertClose, example, notesOf, on, open, seeded } from "./support.js";

const RING = ".../.#./...";

test("a route is the object that the command prints", () => {
  assert.deepEqual(on("../#.", { turnCost: 5 }).route([0, 0, "E"]), {
    format: 1,
    cost: 7,
    steps: 2,
    turns: 1,
    cost_of_steps: 2,
    cost_of_turns: 5,
    reached: true,
    ground_length: 2,
    from: [0, 0, "E"],
    to: [1, 1],
    via: [],
    cells: [[0, 0], [0, 1], [1, 1]],
    bends: [[0, 1]],
    actions: [{ action: "forward", steps: 1 }, { action: "right", degrees: 90 }, { action: "forward", steps: 1 }],
  });
});

test("the lists that come as numbers are those that the JSON would hold", () => {
  const router = on("...../.#.#./.....", { headings: 16, turnCost: 3, reverseCost: 1.5 });
  const kinds = new Set();
  for (const [start, goal] of [[[0, 0, "W"], [2, 4, "N"]], [[2, 0, "E"], [0, 4, "SSE"]], [[0, 2, "N"], [0, 2, "E"]]]) {
    const { format, ...route } = router.route(start, goal);
    assert.deepEqual([format, { ...route, overlap: 0 }], [1, router.alternatives(start, goal, { count: 1 }).routes[0]]);
    for (const { action } of route.actions) kinds.add(action);
  }
  assert.equal(kinds.size, 4);
  assert.equal(on("..", { headings: 6 }).route([0, 0, "U"]).actions[0].action, "pitch");
  assert.equal(new Router(load(".#.", { links: [[[0, 0], [0, 2], 1]] })).route().actions[0].action, "link");
});

test("no route is an answer with a reason", () => {
  const router = on("..#.");
  const answers = [
    router.route([0, 2]),
    router.corridor([0, 0], [0, 2]),
    router.alternatives(),
    router.route([0, 0], [0, 1], { maxCost: 0.5 }),
  ];
  const reasons = ["start-blocked", "goal-blocked", "unreachable", "over-max-cost"];
  assert.deepEqual(answers, reasons.map((reason) => ({ format: 1, cost: null, reason })));
  assert.deepEqual([router.count(), router.sample()], [0n, []]);
  assert.match(notesOf((listen) => router.route([0, 2], [0, 0], listen)), /snap: 1/);
});

test("the options of a route", () => {
  const router = on(RING, { turnCost: 1 });
  assert.equal(router.route([0, 0], [0, 2], { via: [2, 1] }).steps, 6);
  assert.equal(router.route([0, 0], [0, 0], { via: [[0, 2], [0, 1]] }).steps, 4);
  assert.equal(router.route([0, 0], [0, 2], { fromHeading: "S", toHeading: "W" }).cost, 5);
  assert.deepEqual(router.route([[0, 0], [2, 1]], { mask: [0, 0, 1, 0, 0, 0, 0, 0, 1] }).cells, [[2, 1], [2, 2]]);
  assert.deepEqual(router.route([0, 0], [1, 1], { snap: 1 }).to, [0, 1]);
  assert.match(notesOf((listen) => router.route([0, 0], [1, 1], { snap: 1, ...listen })), /0,1/);
  const near = on("..#.").route(undefined, undefined, { closest: true });
  assert.deepEqual([near.reached, near.cells.at(-1)], [false, [0, 1]]);
  for (const algorithm of ["sweep", "astar", "dijkstra"]) assert.equal(router.route(null, null, { algorithm }).cost, 5);
});

test("routes pair their ends", () => {
  const costs = (...ends) => on(RING).routes(...ends).map((route) => route.cost);
  assert.deepEqual(costs([[0, 0], [0, 1], [1, 1]], [[2, 2], [0, 2], [0, 0]]), [4, 1, null]);
  assert.deepEqual(costs([0, 0], [[0, 1], [0, 2]]), [1, 2]);
  assert.deepEqual(costs([[0, 1], [0, 2]], [0, 0]), [1, 2]);
  assert.deepEqual(costs([], []), []);
  assert.deepEqual(on(RING).routes([0, 0], [[1, 1], [0, 1]]).map((route) => route.cells), [undefined, [[0, 0], [0, 1]]]);
});

test("fields, flows and nearest ends are in row order", () => {
  const [router, none] = [on("..#/...", { turnCost: 10 }), Infinity];
  assert.deepEqual(router.field({ to: [1, 2] }), Float64Array.of(13, 12, none, 2, 1, 0));
  assert.deepEqual(router.field({ start: [0, 0, "E"], maxCost: 12 }), Float64Array.of(0, 1, none, 11, 12, none));
  assert.deepEqual(router.field({ to: [1, 2], byHeading: true }).slice(12, 16), Float64Array.of(2, 12, 22, 12));
  assert.deepEqual(router.fields({ to: [[1, 2], [0, 0]] }), Float64Array.of(13, 12, none, 2, 1, 0, 0, 1, none, 1, 12, 13));
  assert.deepEqual(router.flow({ to: [1, 2] }), Int32Array.of(1, 0, 1, 1, -1, -1, 1, 1, 1, 2, 1, 2));
  assert.throws(() => router.flow({}), /needs its goals/);
  assert.deepEqual(router.nearest({ to: [[1, 2], [0, 0]] }), Int32Array.of(1, 1, -1, 1, 0, 0));
});

test("on layers every cell begins with its layer", () => {
  const router = new Router(new Grid({ layers: 2, rows: 1, cols: 2, links: [[[0, 0, 1], [1, 0, 1], 5]] }));
  assert.deepEqual(router.route().cells, [[0, 0, 0], [0, 0, 1], [1, 0, 1]]);
  assert.deepEqual(router.field({ to: { mask: [0, 0, 0, 1] } }), Float64Array.of(6, 5, 1, 0));
  assert.deepEqual(router.flow({ to: [1, 0, 1] }), Int32Array.of(0, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1));
  assert.deepEqual(router.corridor([0, 0, 0], [0, 0, 1]).cells, [[0, 0, 0], [0, 0, 1]]);
});

test("counts are exact at any size", () => {
  const factorial = (n) => (n > 1n ? n * factorial(n - 1n) : 1n);
  const exact = factorial(198n) / factorial(99n) ** 2n;
  assert.equal(open(100, 100, { headings: "E,S" }).count(), exact);
  assert.equal(open(100, 100, { preset: "pedestrian" }).count(), exact % 20170805n);
  assert.equal(open(100, 100).count([0, 0], [99, 99], { cheapest: true, modulus: 2n ** 63n }), exact % 2n ** 63n);
});

test("samples repeat by seed, and reach every route", () => {
  const draw = (options) => open(3, 3).sample(null, null, 100, { cheapest: true, ...options }).map((it) => it.cells.join(" "));
  assert.deepEqual(draw({ seed: 4 }), draw({ seed: 4n }));
  assert.notDeepEqual(draw(), draw());
  assert.equal(new Set(draw({ seed: 4 })).size, 6);
});

test("a corridor widens with its margin", () => {
  const sizes = [undefined, 2, "100%"].map((within) => open(3, 3).corridor([0, 0], [0, 2], { within }).cells.length);
  assert.deepEqual(sizes, [3, 6, 6]);
});

test("a check names each rule that is broken", () => {
  const router = on(RING, { turnCost: 1 });
  const route = router.route([0, 0, "N"], [2, 2], { via: [0, 2] });
  assert.deepEqual(router.check(route), { format: 1, valid: true, cost: 6, steps: 4, turns: 2, violations: [] });
  assert.equal(router.check(route.cells).cost, 5);
  assert.equal(router.check(route.cells, null, null, { via: [2, 0] }).valid, false);
  const { violations } = router.check([[0, 1], [1, 1], [2, 1]]);
  assert.deepEqual([violations[0].cell, violations[0].index], [[1, 1], 1]);
});

test("a matrix has a row for each start", () => {
  const ask = (options) => on(RING).matrix([[0, 0], [1, 1]], [[0, 1], [2, 2], [0, 0]], options);
  assert.deepEqual(ask().costs, [[1, 4, 0], [null, null, null]]);
  assert.deepEqual(ask({ snap: 1 }).costs[1], [0, 3, 1]);
  assert.match(notesOf(ask), /start/);
});

test("alternatives go round both sides", () => {
  const router = on("...../.###./.###./.###./.....");
  const ask = (options) => router.alternatives([1, 0], [1, 4], options);
  assert.deepEqual(ask({ within: "70%", maxOverlap: "40%", apart: 0 }).routes.map((route) => route.cost), [6, 10]);
  assert.equal(ask({ within: 4, count: 1 }).routes.length, 1);
  assert.equal(ask({ within: 4, maxOverlap: 0.1 }).routes.length, 1);
  assert.match(notesOf(ask), /found 1 of 3 routes.*maxOverlap/);
});

test("nets cross only at a price", () => {
  const nets = [{ name: "<a>", ends: [[2, 0], [2, 4]] }, { name: "b", ends: [[0, 2, "S"], [4, 2]] }];
  const crossed = open(5, 5).layout(nets, { crossingCost: 3, seed: 1 });
  assert.deepEqual([crossed.cost, crossed.crossings, crossed.nets[0].name], [11, [[2, 2]], "<a>"]);
  assert.equal(open(5, 5).layout(nets).failures[0].reason, "crowded");
  assert.match(notesOf((listen) => open(5, 5).layout(nets, listen)), /crossingCost/);
  const sideBySide = [0, 1].map((row) => ({ name: `row ${row}`, ends: [[row, 0], [row, 4]] }));
  assert.deepEqual([0, 1].map((gap) => open(5, 5).layout(sideBySide, { gap }).failed.length), [0, 1]);
});

test("positions and poses in the map's coordinates", () => {
  const grid = new Grid({ rows: 4, cols: 4, georef: { transform: [100, 0.5, 0, 50, 0, -0.5], epsg: 32618 } });
  const router = new Router(grid, { turnCost: 1 });
  assert.deepEqual(router.locate(100.8, 48.2, "90deg"), [3, 1, "N"]);
  assert.deepEqual(grid.toWorld([3, 1]), [100.75, 48.25]);
  const { from, poses } = router.route([3, 1], [0, 1], { fromHeading: "90deg", poses: true });
  assert.deepEqual([from, poses.at(-1)], [[3, 1, "N"], { x: 100.75, y: 49.75, yaw: Math.PI / 2, reverse: false }]);
});

test("the vectors agree with a plain search on random maps", () => {
  const [random, mixes] = [seeded(1), [{}, { headings: 8 }, { headings: 16, turnCost: 2 }, { minRun: 2, minimize: "turns" }]];
  let found = 0;
  for (let round = 0; round < 48; round++) {
    const [rows, cols] = [9 + random(25), 9 + random(25)];
    const weight = [() => 1, () => 1 + random(9), () => Math.sqrt(1 + random(50))][round % 3];
    const weights = Float64Array.from({ length: rows * cols }, () => (random(8) ? weight() : Infinity));
    const router = new Router(new Grid({ rows, cols, weights }), mixes[round % 4]);
    const [swept, plain] = ["sweep", "dijkstra"].map((algorithm) => router.route(null, null, { algorithm }));
    assert.equal(swept.cost, plain.cost);
    if (swept.cost === null) continue;
    assertClose(router.check(swept).cost, swept.cost);
    found++;
  }
  assert.ok(found > 24);
});

test("progress stops the work by throwing, and the router goes on", () => {
  const [router, stop] = [open(600, 600, { headings: 8, turnCost: 1 }), new Error("enough")];
  const progress = () => {
    throw stop;
  };
  assert.throws(() => router.field({ to: [0, 0], progress }), (error) => error === stop);
  assert.throws(() => router.field({ to: [0, 0], progress: () => router.block([0, 1]) }), /inside a progress callback/);
  const reports = [];
  router.routes([0, 0], [[0, 1], [0, 2], [0, 3]], { progress: (...report) => reports.push(report) });
  assert.deepEqual(reports.at(-1), [3, 3]);
  assert.equal(router.route([0, 0], [0, 5]).cost, 5);
});

test("the three founding problems", () => {
  const router = (name, preset) => new Router(load(example(name)), { preset });
  assert.equal(router("racetrack.json", "racetrack").route().cost, 8000);
  assert.equal(router("pipe.txt", "pipe").count(), 13n);
  assert.equal(router("pedestrian.json", "pedestrian").count(), 2n);
});
