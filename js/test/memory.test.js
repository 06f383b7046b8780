// Each test has a process whose WebAssembly may have 128 MB, so that it is soon full.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import * as gridturn from "gridturn";
import { ROOT } from "./support.js";

/** Runs a function there. It cannot see this file's variables, and so is handed the package. */
function cramped(name, work) {
  const script = `import assert from "node:assert/strict"; await (${work})(await import("gridturn"));`;
  const flags = ["--wasm-max-mem-pages=2048", "--expose-gc", "--input-type=module"];
  test(name, () => void execFileSync(process.execPath, flags, { cwd: ROOT, input: script }));
}

cramped("free gives memory back at once", ({ Grid, Router }) => {
  const weights = new Float64Array(1e6).fill(2);
  for (let round = 0; round < 40; round++) {
    const grid = new Grid({ rows: 1000, cols: 1000, weights });
    const router = new Router(grid);
    grid.free();
    assert.equal(router.route([0, 0], [0, 9]).cost, 18);
    router.free();
  }
});

cramped("the garbage collector gives it back too", async ({ Grid, Router }) => {
  const weights = new Float64Array(1e6).fill(2);
  for (let round = 0; round < 40; round++) {
    assert.equal(new Router(new Grid({ rows: 1000, cols: 1000, weights })).route([0, 0], [0, 9]).cost, 18);
    globalThis.gc();
    await new Promise((resolve) => setTimeout(resolve));
  }
});

cramped("a grid that is refused half made leaves nothing behind", ({ Grid }) => {
  const parts = { rows: 1000, cols: 1000, weights: new Float64Array(1e6).fill(2) };
  for (let round = 0; round < 40; round++) assert.throws(() => new Grid({ ...parts, starts: [1000, 0] }), /1000,0/);
});

cramped("what does not fit is an error, and the same router goes on", ({ Grid, load, Router }) => {
  const isRefusal = (error) => /not enough memory/.test(error.message) && !error.cause;
  const open = (side, rules) => new Router(new Grid({ rows: side, cols: side }), rules);
  const router = open(2500, { headings: 8, turnCost: 1 });
  const calls = [
    () => open(60000),
    () => new Grid({ rows: 5000, cols: 5000, weights: new Float64Array(25e6) }),
    () => load(`${"1 ".repeat(4500)}\n`.repeat(4500), { cells: "weights" }),
    () => router.field({ to: [0, 0], byHeading: true }),
    () => router.field({ to: [0, 0] }),
    () => router.flow({ to: [0, 0] }),
    () => router.corridor(null, null, { within: "900%" }),
    () => router.sample([0, 0], [9, 30], 1e7, { cheapest: true }),
    () => router.block({ mask: new Uint8Array(2500 ** 2).fill(1) }),
    () => router.matrix(...[0, 1].map((row) => Array.from({ length: 5000 }, (_, at) => [row, at % 2500]))),
  ];
  for (const call of calls) {
    assert.throws(call, isRefusal, String(call));
    router.unblock([0, 1]);
    assert.equal(router.route([0, 0], [0, 9]).cost, 9);
  }
});

test("what has been freed says so", () => {
  const grid = new gridturn.Grid({ rows: 2, cols: 2 });
  const router = new gridturn.Router(grid);
  for (const value of [grid, grid, router, router]) value.free();
  assert.throws(() => new gridturn.Router(grid), /this grid has been freed/);
  assert.throws(() => router.route(), /this router has been freed/);
});
