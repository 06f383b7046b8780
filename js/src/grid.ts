import { axes, pack, type Shape } from "./cells.js";
import * as native from "./generated/native.js";
import { enter, Handle } from "./native.js";
import type { Cell, Georef, GridOptions, Heading, Link, LoadOptions, Position, Side, Source } from "./options.js";
import { PART_READERS, shapeOf, withParts } from "./parts.js";
import { byteCount, bytes, flagText, isRecord, list, oneOrMore, read, refuse, text, whole } from "./values.js";

const GRID_OPTIONS = {
  rows: whole,
  cols: whole,
  layers: whole,
  ...PART_READERS,
  nodata: oneOrMore,
  georef: (value: unknown) => read(value, { transform: oneOrMore, epsg: whole }),
};

const LOAD_OPTIONS = {
  name: text,
  format: text,
  cells: text,
  legend: flagText,
  nodata: oneOrMore,
  skipLines: whole,
  skipFooter: whole,
  separator: text,
  band: whole,
  tileLayer: text,
  wallProperty: text,
  maxMemory: byteCount,
  layers: (value: unknown, name: string) => list(value, name).map((layer) => bytes(layer, "a layer")),
  ...PART_READERS,
};

const FILE_NAME = /^.{1,500}\.(txt|csv|json|map|tm[xj]|asc|png|tiff?|ya?ml)$/i;

const handles = new WeakMap<object, Handle<native.Grid>>();

/** A map, which never changes. Each array that it gives is in row order, made afresh, and yours to change. */
export class Grid {
  /** 1 for a flat map. */
  readonly layers: number;
  readonly rows: number;
  readonly cols: number;
  /** What `load` skipped or had to guess. */
  readonly notes: string[];

  constructor(options: GridOptions) {
    const grid = options instanceof native.Grid ? options : build(options);
    ({ layers: this.layers, rows: this.rows, cols: this.cols } = shapeOf(grid));
    this.notes = enter(() => grid.notes());
    handles.set(this, new Handle(grid, "grid"));
  }

  /** 1 for each wall. */
  get blocked(): Uint8Array {
    return handleOf(this).use((grid) => grid.blocked());
  }

  /** `Infinity` on every wall, or `null` where the map has no weights. */
  get weights(): Float64Array | null {
    return handleOf(this).use((grid) => grid.weights()) ?? null;
  }

  get elevation(): Float64Array | null {
    return handleOf(this).use((grid) => grid.elevation()) ?? null;
  }

  get noTurn(): Uint8Array {
    return handleOf(this).use((grid) => grid.noTurn());
  }

  get oneWay(): Record<Heading, Uint8Array> {
    return handleOf(this).use((grid) => grid.oneWay()) as Record<Heading, Uint8Array>;
  }

  /** Each fence once, as `E` or `S`. */
  get fences(): Partial<Record<Side, Uint8Array>> {
    return handleOf(this).use((grid) => grid.fences());
  }

  get headingWeights(): Record<Heading, Float64Array> {
    return handleOf(this).use((grid) => grid.headingWeights()) as Record<Heading, Float64Array>;
  }

  get links(): Link[] {
    return handleOf(this).use((grid) => grid.links(false));
  }

  get oneWayLinks(): Link[] {
    return handleOf(this).use((grid) => grid.links(true));
  }

  get starts(): Cell[] {
    return handleOf(this).use((grid) => grid.starts());
  }

  get goals(): Cell[] {
    return handleOf(this).use((grid) => grid.goals());
  }

  /** The side of a cell in the map's own units. */
  get cellSize(): number {
    return handleOf(this).use((grid) => grid.cellSize());
  }

  /** The width and the height of a cell on the ground. */
  get cellSides(): [width: number, height: number] {
    return [...handleOf(this).use((grid) => grid.cellSides())] as [number, number];
  }

  get layerHeight(): number | null {
    return handleOf(this).use((grid) => grid.layerHeight()) ?? null;
  }

  get georef(): Georef | null {
    return (handleOf(this).use((grid) => grid.georef()) as Georef | undefined) ?? null;
  }

  /** The coordinates of a cell's centre, on a map that has them. */
  toWorld(cell: Position): [x: number, y: number] {
    const [, row = 0, col = 0] = pack([cell], "the cell", this);
    return [...handleOf(this).use((grid) => grid.toWorld(row, col))] as [number, number];
  }

  /** Gives its memory back at once. Routers that were made from it go on working. */
  free(): void {
    handleOf(this).free();
  }
}

/** Reads a text map, a Moving AI map, a Tiled map, an `.asc` grid or a PNG, from the content of its file. */
export function load(source: Source, options?: LoadOptions): Grid {
  if (typeof source === "string" && FILE_NAME.test(source)) {
    throw new TypeError(`load takes the content of a file, not its name: read or fetch ${source} first`);
  }
  const given = read(options, LOAD_OPTIONS);
  const file = bytes(source, "the map");
  const loaded = enter(() => native.load(file, given.name ?? "the map", given.layers ?? [], given));
  return adopt(withParts(loaded, given, given.nodata));
}

/** @internal */
export function adopt(grid: native.Grid): Grid {
  return new Grid(grid as unknown as GridOptions);
}

/** @internal */
export function handleOf(grid: unknown): Handle<native.Grid> {
  return handles.get(grid as object) ?? refuse("the grid", "a Grid, as from new Grid({ blocked }) or load(text)", grid);
}

function build(options: unknown): native.Grid {
  const given = read(options, GRID_OPTIONS);
  const { layers, rows, cols } = sizeOf(given);
  const grid = enter(() => {
    const open = new native.Grid(layers, rows, cols);
    return given.georef ? open.withGeoref(given.georef.transform ?? new Float64Array(), given.georef.epsg) : open;
  });
  return withParts(grid, given, given.nodata);
}

/** The size that is given, and otherwise that of the first nested array. */
function sizeOf(given: Partial<Shape> & Record<string, unknown>): Shape {
  const byHeading = [given.oneWay, given.fences, given.headingWeights].filter(isRecord).flatMap(Object.values);
  const arrays = [given.blocked, given.passable, given.weights, given.elevation, given.noTurn, ...byHeading];
  const nested = (arrays.map(axes).find((lengths) => lengths.length > 1) ?? []).toReversed();
  const { cols = nested[0], rows = nested[1], layers = nested[2] ?? 1 } = given;
  if (rows === undefined || cols === undefined) {
    throw new TypeError("a grid needs its rows and cols, or nested arrays that tell them");
  }
  return { layers, rows, cols };
}
