import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { Grid, load, Router } from "gridturn";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SHARED = process.env.GRIDTURN_SHARED;
/** The options of a test on real maps. */
export const REAL = { skip: !SHARED && "needs GRIDTURN_SHARED" };

export const example = (name) => readFileSync(join(ROOT, "examples", "maps", name));
export const shared = (name) => readFileSync(join(SHARED, name));

/** A router on a text map whose rows are parted by `/`. */
export const on = (rows, rules, reading) => new Router(load(rows.replaceAll("/", "\n"), reading), rules);
export const open = (rows, cols, rules) => new Router(new Grid({ rows, cols }), rules);

export function assertClose(actual, expected) {
  assert.ok(Math.abs(actual - expected) <= 1e-6 * Math.abs(expected), `${actual} is not ${expected}`);
}

/** The notes of a call, which is given the option that hears them. */
export function notesOf(call) {
  const notes = [];
  call({ onNote: (note) => notes.push(note) });
  return notes.join("\n");
}

/** Gives whole numbers below a limit, the same for each seed. */
export function seeded(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}
