// Pictures with one pixel for each cell, so that a map of any size costs the same to pan and zoom.

import type { Answer } from "../ask/protocol.ts";
import { type Board, NO_TURN, type Shape, WALL } from "../state/board.ts";
import { COLOURS, mix, pixelOf, ramp, RAMPS } from "./palette.ts";

/** The most cells to colour in one frame. All of a large map would hold up the page for most of a second. */
const BAND = 2 ** 19;

export type Colouring = (index: number) => number;

/** The layers lie one below the other in it. */
export class Bitmap {
  readonly canvas = document.createElement("canvas");
  #colouring: Colouring | undefined;
  /** A new colouring goes on from here and round again, or a long stroke would never reach the last rows. */
  #row = 0;
  #staleRows = 0;

  get isStale(): boolean {
    return this.#staleRows > 0;
  }

  /** Brings the next band of rows up to date. The others show what they did before. */
  update({ layers, rows, cols }: Shape, colouring: Colouring): this {
    const { canvas } = this;
    const height = layers * rows;
    if (canvas.width !== cols || canvas.height !== height) [canvas.width, canvas.height, this.#row] = [cols, height, 0];
    if (colouring !== this.#colouring) [this.#colouring, this.#staleRows] = [colouring, height];
    if (!this.isStale) return this;
    const band = new ImageData(cols, Math.min(Math.ceil(BAND / cols), height - this.#row));
    const pixels = new Int32Array(band.data.buffer);
    const first = this.#row * cols;
    for (let at = 0; at < pixels.length; at++) pixels[at] = colouring(first + at);
    canvas.getContext("2d")?.putImageData(band, 0, this.#row);
    this.#row = (this.#row + band.height) % height;
    this.#staleRows -= band.height;
    return this;
  }
}

/** A function that remembers its last answer. */
export function memo<A extends unknown[], R>(make: (...args: A) => R): (...args: A) => R {
  let last: { args: A; result: R } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, at) => arg === args[at])) last = { args, result: make(...args) };
    return last.result;
  };
}

const ranges = new WeakMap<Float64Array, [number, number]>();

/** The least and the most of the finite values that are at least `floor`. An array has one floor. */
export function rangeOf(values: Float64Array, floor = -Infinity): [number, number] {
  let range = ranges.get(values);
  if (!range) {
    let [least, most] = [Infinity, -Infinity];
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (!Number.isFinite(value) || value < floor) continue;
      if (value < least) least = value;
      if (value > most) most = value;
    }
    ranges.set(values, (range = [least, most]));
  }
  return range;
}

/** The heights, as if lit from the top left. */
export function relief(heights: Float64Array, rows: number, cols: number): Colouring {
  const [least, most] = rangeOf(heights);
  const colour = ramp(RAMPS.height);
  const [light, shade] = [pixelOf("#ffffff"), pixelOf("#4c5246")];
  const towardLight = (index: number): number => {
    const col = index % cols;
    const [west, east] = [col > 0 ? index - 1 : index, col < cols - 1 ? index + 1 : index];
    const [north, south] = [index >= cols ? index - cols : index, index < (rows - 1) * cols ? index + cols : index];
    return heights[east] - heights[west] + heights[south] - heights[north] || 0;
  };
  // Some of the cells tell the usual slope well enough.
  const stride = Math.ceil(heights.length / 1e5);
  let sum = 0;
  for (let index = 0; index < heights.length; index += stride) sum += Math.abs(towardLight(index));
  const usual = (sum * stride) / heights.length || 1;
  return (index) => {
    const lit = Math.tanh(towardLight(index) / usual / 2.5);
    return mix(colour((heights[index] - least) / (most - least)), lit > 0 ? light : shade, Math.abs(lit) * 0.5);
  };
}

/** Walls, weights and special cells. Over heights, the plain cells are clear. */
export function ground({ cells, heights }: Board): Colouring {
  const [least, most] = rangeOf(cells, 0);
  const span = Math.log1p(Math.max(most - least, least * 6)) || 1;
  const heavy = ramp(RAMPS.weight);
  const [wall, floor] = [pixelOf(COLOURS.wall), pixelOf(COLOURS.floor)];
  const [noTurn, oneWay] = [mix(floor, pixelOf(COLOURS.noTurn), 0.16), mix(floor, pixelOf(COLOURS.oneWay), 0.18)];
  return (index) => {
    const value = cells[index];
    if (value < 0) return value === WALL ? wall : value === NO_TURN ? noTurn : oneWay;
    if (heights && value === 1) return 0;
    return heavy(value === least ? 0 : Math.log1p(value - least) / span);
  };
}

/** What an answer says of each cell. Only a field and a flow know which cells are out of reach. */
export function shading(board: Board, { costs, next }: Answer, isCorridor: boolean): Colouring {
  const [least, most] = costs ? rangeOf(costs) : [0, 0];
  const colour = ramp(isCorridor ? RAMPS.corridor : RAMPS.field);
  const outOfReach = isCorridor ? 0 : pixelOf(COLOURS.outOfReach);
  return (index) => {
    if (board.cells[index] === WALL) return 0;
    if (!costs) return next?.[index] === -1 ? outOfReach : 0;
    // Costs that tie may differ in their last digits.
    return costs[index] === Infinity ? outOfReach : colour((costs[index] - least) / (most - least + most * 1e-6));
  };
}
