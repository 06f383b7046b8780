// The options of a router's calls. `crates/gridturn-wasm/src/ask.rs` reads an `Ask`.

import { cells, type Lists, positions, type Shape, unpackRoute } from "./cells.js";
import type { Listeners } from "./options.js";
import { flag, flagText, later, number, read, type Reader, type Readers, refuse, text, whole, whole64 } from "./values.js";

/** The milliseconds between two reports of progress. */
const INTERVAL = 100;

const callback: Reader<unknown> = (value, name) =>
  typeof value === "function" ? value : refuse(name, "a function", value);

const share: Reader<number> = (value, name) =>
  typeof value === "string" && value.endsWith("%") ? Number(value.slice(0, -1)) / 100 : number(value, name);

export const LISTENERS = { progress: callback, onNote: callback };
const GOALS = { ...LISTENERS, toHeading: text, snap: number };
const ENDS = { ...GOALS, fromHeading: text };
const TRIP = { ...ENDS, via: later };
const ROUTES = { ...ENDS, maxCost: number, closest: flag, algorithm: text, poses: flag };
const FLOW = { ...GOALS, to: later, byHeading: flag, maxCost: number };

/** The options of each question. */
export const OPTIONS = {
  route: { ...ROUTES, ...TRIP },
  routes: ROUTES,
  field: { ...FLOW, ...ENDS, start: later },
  flow: FLOW,
  count: { ...ENDS, cheapest: flag, modulus: whole64 },
  sample: { ...ENDS, cheapest: flag, seed: whole64, poses: flag },
  corridor: { ...TRIP, within: flagText },
  check: TRIP,
  matrix: ENDS,
  alternatives: { ...TRIP, count: whole, within: flagText, apart: number, maxOverlap: share, poses: flag },
  layout: { ...ENDS, gap: whole, crossingCost: number, seed: whole64 },
};

export class Ask {
  [option: string]: unknown;
  declare progress: Listeners["progress"];
  declare onNote: Listeners["onNote"];
  /** The module leaves its notes here, so that `onNote` runs outside it and may call it. */
  readonly notes: string[] | undefined;
  /** If this is set, the module may leave the lists of each route here, and not in the JSON. */
  lists: Lists[] | undefined;
  #due = 0;
  #isComplete = false;
  #thrown: { error: unknown } | undefined;

  constructor(options: unknown, readers: Readers, shape: Shape) {
    Object.assign(this, read(options, readers));
    this.notes = this.onNote && [];
    if (this.via !== undefined) this.via = cells(this.via, "via", shape);
    this.withEnds(this.start, this.to, shape);
  }

  get takesLists(): boolean {
    return this.lists !== undefined;
  }

  /** These are views of the module's memory, and last only for this call. */
  addLists(path: Uint32Array, bends: Uint32Array, actions: Float64Array): void {
    this.lists?.push(unpackRoute(path, bends, actions));
  }

  /** An end that is left out takes its default, but an empty list is a mistake. */
  withEnds(start: unknown, to: unknown, shape: Shape): this {
    this.start = ends(start, "start", shape);
    this.to = ends(to, "to", shape);
    return this;
  }

  /** Whether the work should go on. An exception must not pass through the module, so it waits here. */
  report(done: number, total: number | undefined): boolean {
    if (!this.progress) return true;
    const completes = done === total && !this.#isComplete;
    if (!this.#thrown && (completes || performance.now() >= this.#due)) {
      try {
        this.progress.call(undefined, done, total ?? null);
      } catch (error) {
        this.#thrown = { error };
      }
      this.#isComplete ||= completes;
      this.#due = performance.now() + INTERVAL;
    }
    return !this.#thrown;
  }

  /** Does the work, and then hands on its notes, or what `progress` threw. */
  run<T>(work: () => T): T {
    let answer;
    try {
      answer = work();
    } catch (error) {
      throw (this.#thrown ?? { error }).error;
    }
    if (this.#thrown) throw this.#thrown.error;
    for (const note of this.notes ?? []) this.onNote?.call(undefined, note);
    return answer;
  }
}

function ends(value: unknown, name: string, shape: Shape): Uint32Array | undefined {
  if (value === undefined || value === null) return undefined;
  const packed = positions(value, name, shape);
  if (packed.length === 0) throw new RangeError(`${name} has no cells`);
  return packed;
}
