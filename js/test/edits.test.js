import assert from "node:assert/strict";
import { test } from "node:test";

import { Grid, Router } from "gridturn";
import { open } from "./support.js";

test("walls come and go, and the first grid stays as it was", () => {
  const grid = new Grid({ weights: [[1, 2, 3]] });
  const router = new Router(grid);
  router.block([0, 1]);
  assert.deepEqual([router.route().cost, [...router.grid.blocked], [...grid.blocked]], [null, [0, 1, 0], [0, 0, 0]]);
  router.unblock({ mask: [true, true, false] });
  router.block([]);
  assert.equal(router.route().cost, 5);
});

test("a weight is one number, one for each cell, or picked from a whole map", () => {
  const router = open(2, 2);
  router.setWeight([[0, 0], [0, 1]], 2);
  router.setWeight([[0, 1], [1, 0]], Float32Array.of(3, 4));
  router.setWeight([1, 1], [[9, 9], [9, 5]]);
  assert.deepEqual([router.route().cost, [...router.grid.weights]], [8, [2, 3, 4, 5]]);
});

test("a fence is the same from either side", () => {
  const router = open(2, 2);
  router.fence([0, 1], "W");
  assert.deepEqual([router.route([0, 0], [0, 1]).cost, router.grid.fences], [3, { E: Uint8Array.of(1, 0, 0, 0) }]);
  router.unfence([[0, 0]], "E");
  assert.equal(router.route([0, 0], [0, 1]).cost, 1);
});

test("links go one way or both, singly or in a list", () => {
  const [router, a, b] = [open(1, 9), [0, 0], [0, 8]];
  const costs = () => [router.route(a, b).cost, router.route(b, a).cost];
  router.link(a, b, 2, { oneWay: true });
  assert.deepEqual([costs(), router.grid.oneWayLinks], [[2, 8], [[a, b, 2]]]);
  router.unlink(b, a);
  router.link([[a, b, 3]]);
  assert.deepEqual([costs(), router.route().actions], [[3, 3], [{ action: "link", to: b }]]);
  router.unlink(router.grid.links);
  assert.deepEqual(costs(), [8, 8]);
});

test("a copy is edited on its own", () => {
  const router = open(1, 3, { stepCost: 2 });
  const copy = router.copy();
  router.block([0, 1]);
  assert.deepEqual([router.route().cost, copy.route().cost], [null, 4]);
});

test("an edit that is refused changes nothing", () => {
  const router = open(1, 3);
  assert.throws(() => router.block([[0, 1], [0, 3]]), /0,3/);
  assert.throws(() => router.setWeight([[0, 1], [0, 2]], [5, -1]), /-1/);
  assert.equal(router.route().cost, 2);
});

test("a prepared router gives the same costs, until an edit undoes it", () => {
  const router = open(60, 60, { turnCost: 1 });
  const costs = () => router.routes([0, 0], [[59, 59], [0, 59]]).map((route) => route.cost);
  assert.throws(() => router.prepare({ progress: () => assert.fail("stopped") }), /stopped/);
  assert.deepEqual([router.prepared, costs()], [false, [119, 59]]);
  router.prepare();
  router.block([0, 1]);
  assert.deepEqual([router.prepared, costs()], [true, [119, 63]]);
  router.unblock([0, 1]);
  assert.deepEqual([router.prepared, costs()], [false, [119, 59]]);
});
