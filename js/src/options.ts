// What the package takes.

/** `"E"`, `"SE"`, `"ESE"` and so on round the compass, or `"U"` and `"D"` between layers. */
export type Heading = string;
export type Side = "E" | "S" | "W" | "N";
/** `[row, col]`, or `[layer, row, col]` on a map with layers. */
export type Cell = readonly number[];
/** A cell, perhaps with a heading after it: `[3, 7, "E"]`. */
export type Position = readonly (number | Heading)[];
/** One position, a list of them, or `{ mask }` for the cells where that is true. */
export type Positions = Position | readonly Position[] | { readonly mask: Values };
/** Two cells and the cost of going between them. */
export type Link = readonly [Cell, Cell, number];
/** A value for each cell: a flat or typed array in row order, or nested arrays. */
export type Values = ArrayLike<number | boolean> | readonly Values[];
/** The content of a file. */
export type Source = string | ArrayBuffer | ArrayBufferView;
/** A cost, or a share of the best cost such as `"2%"`. */
export type Margin = number | `${number}%`;

/** A number, the text that the command's flag takes, a list or a table. `null` clears an optional rule. */
export type RuleValue =
  | number
  | bigint
  | string
  | null
  | readonly (number | string | readonly number[])[]
  | Readonly<Record<string, number | string>>;

/** A map's place in the world. */
export interface Georef {
  /** In GDAL's order: x of the top-left corner, x per column, x per row, y, y per column, y per row. */
  transform: readonly number[];
  epsg?: number;
}

/** What can be laid over a map, whether that is made or loaded. */
export interface GridParts {
  /** True, or any number but 0, is a wall. */
  blocked?: Values | null;
  /** The opposite of `blocked`. */
  passable?: Values | null;
  /** The cost of entering each cell, 0 or more. `Infinity` is a wall. */
  weights?: Values | null;
  /** The height of each cell. `NaN` is a wall. */
  elevation?: Values | null;
  /** The cells in which turning is forbidden. */
  noTurn?: Values | null;
  /** A mask for each flow, as in `{ E: mask }`. */
  oneWay?: Readonly<Record<Heading, Values>>;
  /** A mask for each side on which cells have a thin wall. */
  fences?: Readonly<Partial<Record<Side, Values>>>;
  /** For each heading, a factor on the step that leaves each cell that way. `Infinity` forbids it. */
  headingWeights?: Readonly<Record<Heading, Values>>;
  links?: readonly Link[];
  oneWayLinks?: readonly Link[];
  /** The starts of a question that names none. */
  starts?: Positions;
  /** The goals of a question that names none. */
  goals?: Positions;
  /** The side of a cell on the ground, for a map with no coordinates. */
  cellSize?: number;
  /** The distance between layers on the ground. */
  layerHeight?: number | null;
  /** Areas to paint over the rest, in order: GeoJSON or another map, and what its cells become. */
  zones?: readonly (readonly [zone: Source | object, paint: "wall" | "open" | number])[];
  /** Weights or heights that stand for a wall. */
  nodata?: number | readonly number[];
}

export interface GridOptions extends GridParts {
  /** Nested arrays tell the size themselves. */
  rows?: number;
  cols?: number;
  layers?: number;
  georef?: Georef | null;
}

/** The command's flags for reading a map. */
export interface LoadOptions extends GridParts {
  /** Stands for the file in errors and notes. */
  name?: string;
  format?: "text" | "list" | "maze" | "movingai" | "tiled" | "asc" | "png";
  cells?: "classes" | "weights" | "elevation";
  /** Such as `{ "~": 5, T: "wall" }`. */
  legend?: string | Readonly<Record<string, number | string>>;
  skipLines?: number;
  skipFooter?: number;
  separator?: string;
  band?: number;
  tileLayer?: string;
  wallProperty?: string;
  /** More maps, each a layer above the last. */
  layers?: readonly Source[];
  /** The most bytes that reading may take. */
  maxMemory?: number;
}

export interface Listeners {
  /** Called during long work, at most ten times a second. It stops the work by throwing. */
  progress?: (done: number, total: number | null) => void;
  /** Hears what the command would remark: why there is no route, that an end was moved, and so on. */
  onNote?: (note: string) => void;
}

export interface RouterSettings extends Listeners {
  /** One of `Router.presets()`. */
  preset?: string;
  /** The content of a rules file. It overrides the preset, and the other options override both. */
  rules?: Source;
  /** The most bytes that a question may take. */
  maxMemory?: number;
}

export interface EndOptions extends Listeners {
  /** The heading of each start that has none. On a map with coordinates, `"90deg"` will do. */
  fromHeading?: Heading;
  /** The heading of each goal that has none. */
  toHeading?: Heading;
  /** Moves a closed end or waypoint to the nearest open cell within this distance on the ground. */
  snap?: number;
}

export interface TripOptions extends EndOptions {
  /** Cells to pass, in order. */
  via?: Cell | readonly Cell[];
}

export interface PoseOptions {
  /** Gives each route its `poses`. */
  poses?: boolean;
}

export interface RoutesOptions extends EndOptions, PoseOptions {
  /** Looks for no route that is dearer. */
  maxCost?: number;
  /** Where no goal can be reached, goes as near to one as it can. */
  closest?: boolean;
  algorithm?: "auto" | "sweep" | "astar" | "dijkstra" | "bfs" | "dfs";
}

export interface RouteOptions extends RoutesOptions, TripOptions {}

export interface FlowOptions extends Omit<EndOptions, "fromHeading"> {
  to?: Positions;
  /** Gives each cell a value for each of `router.headings`. */
  byHeading?: boolean;
  maxCost?: number;
}

/** A field goes `to` goals or comes from a `start`. */
export interface FieldOptions extends FlowOptions, EndOptions {
  start?: Positions;
}

export interface CountOptions extends EndOptions {
  /** Counts only the cheapest routes. */
  cheapest?: boolean;
  /** `null` is exact. Left out, it is the rules' own. */
  modulus?: number | bigint | null;
}

export interface SampleOptions extends EndOptions, PoseOptions {
  /** Draws only from the cheapest routes. */
  cheapest?: boolean;
  /** Without one, each call draws afresh. */
  seed?: number | bigint;
}

export interface CorridorOptions extends TripOptions {
  /** How much dearer than the best a route may be: 0 by default. */
  within?: Margin;
}

export interface AlternativesOptions extends TripOptions, PoseOptions {
  /** The most routes, the best included: 3 by default. */
  count?: number;
  /** How much dearer than the best a route may be: `"25%"` by default. */
  within?: Margin;
  /** A cell overlaps an earlier route within this distance of it on the ground. */
  apart?: number;
  /** The greatest share of a route's cells that may overlap, as `0.5` or `"50%"`. */
  maxOverlap?: number | `${number}%`;
}

/** A wire, pipe or connector. Its first end is its start. */
export interface Net {
  name: string;
  ends: readonly Position[];
}

export interface LayoutOptions extends EndOptions {
  /** The fewest cells between two nets. */
  gap?: number;
  /** Lets two nets cross at right angles, at this price. */
  crossingCost?: number;
  /** Chooses the orders in which nets are tried. */
  seed?: number | bigint;
}

export interface LocateOptions extends Pick<Listeners, "onNote"> {
  layer?: number;
}

export interface LinkOptions {
  oneWay?: boolean;
}
