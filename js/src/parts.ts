// Lays arrays, links, markers and zones over a map.

import { cells, links, mask, numbers, type Shape } from "./cells.js";
import type { Grid } from "./generated/native.js";
import { enter } from "./native.js";
import { bytes, flagText, isRecord, later, list, number, refuse } from "./values.js";

/** Adds one part to a grid, which it uses up. */
type Addition = (grid: Grid) => Grid;
/** Checks an option against the map's shape, before the module is entered. */
type Part = (value: unknown, name: string, shape: Shape, nodata: number[]) => Addition;

function part<T>(
  read: (value: unknown, name: string, shape: Shape, nodata: number[]) => T,
  add: (grid: Grid, value: T) => Grid,
): Part {
  return (...given) => {
    const value = read(...given);
    return (grid) => add(grid, value);
  };
}

function byHeading<T>(
  read: (value: unknown, name: string, shape: Shape) => T,
  add: (grid: Grid, heading: string, value: T) => Grid,
): Part {
  return part(
    (value, name, shape) =>
      Object.entries(isRecord(value) ? value : refuse(name, "an object such as { E: array }", value)).map(
        ([heading, values]) => [heading, read(values, `${name}.${heading}`, shape)] as const,
      ),
    (grid, entries) => entries.reduce((sum, entry) => add(sum, ...entry), grid),
  );
}

/** Reads numbers, with `wall` in place of those that are no data. */
function measured(wall: number) {
  return (value: unknown, name: string, shape: Shape, nodata: number[]): Float64Array => {
    const values = numbers(value, name, shape);
    // A Float32Array holds -9999.9 as another number than the one that is typed.
    const voids = [...nodata, ...(value instanceof Float32Array ? nodata.map(Math.fround) : [])];
    return voids.length > 0 ? values.map((item) => (voids.includes(item) ? wall : item)) : values;
  };
}

function zones(value: unknown, name: string): [zone: Uint8Array, name: string, paint: string][] {
  return list(value, name).map((entry, at) => {
    const place = `${name}[${at}]`;
    const [zone, paint] = list(entry, place);
    return [bytes(isRecord(zone) ? JSON.stringify(zone) : zone, place), place, flagText(paint, `${place}[1]`)];
  });
}

/** In the order that they are laid. Walls come first, since any weight may lie under one. */
const PARTS = {
  blocked: part(mask, (grid, walls) => grid.withBlocked(walls)),
  passable: part(mask, (grid, open) => grid.withBlocked(open.map((value) => Number(!value)))),
  elevation: part(measured(NaN), (grid, heights) => grid.withElevation(heights)),
  weights: part(measured(Infinity), (grid, weights) => grid.withWeights(weights)),
  headingWeights: byHeading(numbers, (grid, heading, factors) => grid.withHeadingWeights(heading, factors)),
  noTurn: part(mask, (grid, chosen) => grid.withNoTurn(chosen)),
  oneWay: byHeading(mask, (grid, flow, chosen) => grid.withOneWay(flow, chosen)),
  fences: byHeading(mask, (grid, side, chosen) => grid.withFences(side, chosen)),
  links: part(links, (grid, all) => grid.withLinks(...all, false)),
  oneWayLinks: part(links, (grid, all) => grid.withLinks(...all, true)),
  starts: part(cells, (grid, starts) => grid.withMarkers(starts, undefined)),
  goals: part(cells, (grid, goals) => grid.withMarkers(undefined, goals)),
  cellSize: part(number, (grid, size) => grid.withCellSize(size)),
  layerHeight: part(number, (grid, height) => grid.withLayerHeight(height)),
  zones: part(zones, (grid, all) => all.reduce((sum, zone) => sum.withZone(...zone), grid)),
};

export const PART_READERS = Object.fromEntries(Object.keys(PARTS).map((key) => [key, later]));

export function shapeOf(grid: Grid): Shape {
  const [layers = 1, rows = 1, cols = 1] = enter(() => grid.shape());
  return { layers, rows, cols };
}

/** Uses up `grid`, even where it throws. */
export function withParts(grid: Grid, options: Record<string, unknown>, nodata: ArrayLike<number> = []): Grid {
  const shape = shapeOf(grid);
  // The 0 or 255 that stands for no land cover is a height like any other.
  const missing = (name: string) => (name === "elevation" && "weights" in options ? [] : Array.from(nodata));
  let additions: Addition[];
  try {
    additions = Object.entries(PARTS)
      .filter(([name]) => name in options)
      .map(([name, read]) => read(options[name], name, shape, missing(name)));
  } catch (error) {
    grid.free();
    throw error;
  }
  return enter(() => additions.reduce((sum, add) => add(sum), grid));
}
