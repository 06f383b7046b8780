import type * as A from "./answers.js";
import type * as O from "./options.js";

export type * from "./answers.js";
export type * from "./options.js";

/** Each rule by its `RuleInfo.key`. */
export type Rules = Record<string, O.RuleValue | undefined>;
export type RouterOptions = O.RouterSettings & Record<string, unknown>;

export declare function load(source: O.Source, options?: O.LoadOptions): Grid;

/** Every array is made afresh, in row order. */
export declare class Grid {
  constructor(options: O.GridOptions);
  readonly layers: number;
  readonly rows: number;
  readonly cols: number;
  readonly notes: string[];
  readonly blocked: Uint8Array;
  readonly weights: Float64Array | null;
  readonly elevation: Float64Array | null;
  readonly noTurn: Uint8Array;
  readonly oneWay: Record<O.Heading, Uint8Array>;
  readonly fences: Partial<Record<O.Side, Uint8Array>>;
  readonly headingWeights: Record<O.Heading, Float64Array>;
  readonly links: O.Link[];
  readonly oneWayLinks: O.Link[];
  readonly starts: O.Cell[];
  readonly goals: O.Cell[];
  readonly cellSize: number;
  readonly cellSides: [width: number, height: number];
  readonly layerHeight: number | null;
  readonly georef: O.Georef | null;
  toWorld(cell: O.Position): [x: number, y: number];
  free(): void;
}

export declare class Router {
  constructor(grid: Grid, options?: RouterOptions);
  static presets(): string[];
  /** The rules of a preset, as text by their keys. */
  static preset(name: string): Record<string, string>;
  static ruleInfo(): A.RuleInfo[];
  readonly grid: Grid;
  readonly rules: Record<string, string>;
  readonly headings: O.Heading[];
  locate(x: number, y: number, heading?: string, options?: { layer?: number }): O.Position;
  route(start?: O.Positions, to?: O.Positions, options?: O.RouteOptions): A.Route | A.NoRoute;
  routes(starts: O.Positions, goals: O.Positions, options?: O.RoutesOptions): (A.Route | A.NoRoute)[];
  field(options: O.FieldOptions): Float64Array;
  fields(options: O.FieldOptions): Float64Array;
  /** Row and col of the next cell, after its layer on a map with layers; -1 for no route. */
  flow(options: O.FlowOptions): Int32Array;
  nearest(options: O.FieldOptions): Int32Array;
  count(start?: O.Position, to?: O.Position, options?: O.CountOptions): bigint;
  sample(start?: O.Position, to?: O.Position, k?: number, options?: O.SampleOptions): A.Route[];
  corridor(start?: O.Positions, to?: O.Positions, options?: O.CorridorOptions): A.Corridor | A.NoRoute;
  check(route: A.Route | readonly O.Cell[], start?: O.Positions, to?: O.Positions, options?: O.TripOptions): A.Check;
  matrix(starts: O.Positions, goals: O.Positions, options?: O.EndOptions): A.Matrix;
  alternatives(start?: O.Positions, to?: O.Positions, options?: O.AlternativesOptions): A.Alternatives | A.NoRoute;
  layout(nets: readonly O.Net[], options?: O.LayoutOptions): A.Layout;
  block(cells: O.Positions): void;
  unblock(cells: O.Positions): void;
  setWeight(cells: O.Positions, weight: number | ArrayLike<number>): void;
  fence(cells: O.Positions, side: O.Side): void;
  unfence(cells: O.Positions, side: O.Side): void;
  link(a: O.Cell, b: O.Cell, cost: number, options?: { oneWay?: boolean }): void;
  unlink(a: O.Cell, b: O.Cell): void;
  copy(): Router;
  free(): void;
}
