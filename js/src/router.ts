import type { Alternatives, Check, Corridor, Layout, Matrix, NoRoute, Route, RuleInfo } from "./answers.js";
import { Ask, LISTENERS, OPTIONS } from "./ask.js";
import { cells, isOnePosition, linkEnds, links, type Lists, nets, numbers, PACKED, positions, type Shape } from "./cells.js";
import * as native from "./generated/native.js";
import type { Rules } from "./generated/rules.js";
import { adopt, type Grid, handleOf } from "./grid.js";
import { enter, Handle } from "./native.js";
import type * as Given from "./options.js";
import type { Cell, Heading, Link, Position, Positions, Side, Values } from "./options.js";
import { byteCount, bytes, flag, flagText, isList, isRecord, later, number, read, type Readers, text, whole } from "./values.js";

export interface RouterOptions extends Given.RouterSettings, Rules {}

const RULES = native.ruleInfo() as RuleInfo[];
const ROUTER_OPTIONS = { preset: text, rules: bytes, maxMemory: byteCount, ...LISTENERS };
const RULE_OPTIONS = Object.fromEntries(RULES.map((rule) => [rule.key, later]));

/**
 * Answers questions about routes on one grid under one set of rules.
 *
 * An end that may be left out is the grid's markers, else the rules' default, else the first or the last cell.
 */
export class Router {
  readonly #handle: Handle<native.Router>;
  readonly #shape: Shape;

  constructor(grid: Grid, options?: RouterOptions) {
    const router = options instanceof native.Router ? options : build(grid, options);
    this.#handle = new Handle(router, "router");
    this.#shape = { layers: grid.layers, rows: grid.rows, cols: grid.cols };
  }

  static presets(): string[] {
    return enter(native.presets);
  }

  /** The rules of a preset, as text by their keys. */
  static preset(name: string): Record<string, string> {
    return enter(() => native.preset(text(name, "a preset"))) as Record<string, string>;
  }

  /** Every rule, with its help, its default and its choices. */
  static ruleInfo(): RuleInfo[] {
    return enter(native.ruleInfo) as RuleInfo[];
  }

  /** The map with every edit so far. While that grid lives, the next edit copies what it changes. */
  get grid(): Grid {
    return adopt(this.#handle.use((router) => router.grid()));
  }

  /** The rules in force, as options for another router. */
  get rules(): Record<string, string> {
    return this.#handle.use((router) => router.rules()) as Record<string, string>;
  }

  /** Clockwise from east and then U and D, which is their order in a field. */
  get headings(): Heading[] {
    return this.#handle.use((router) => router.headings());
  }

  /** Whether `prepare` has been called, and no edit has undone it. */
  get prepared(): boolean {
    return this.#handle.use((router) => router.prepared());
  }

  /** Makes later routes faster, with the same costs. An edit that can make a route cheaper undoes it. */
  prepare(options?: Given.Listeners): void {
    const ask = this.#ask(options, LISTENERS);
    this.#put(ask, (router) => router.prepare(ask));
  }

  /** The position at a point in the map's coordinates. The heading may be an angle such as `"90deg"`. */
  locate(x: number, y: number, heading?: string, options?: Given.LocateOptions): Position {
    const ask = this.#ask(options, { layer: whole, onNote: LISTENERS.onNote });
    const parts = [number(x, "x"), number(y, "y"), ...(heading === undefined ? [] : [text(heading, "the heading")])];
    return this.#put(ask, (router) => router.locate(`${Number(ask.layer ?? 0)}:${parts.join()}`, ask));
  }

  /** The best route from any of the starts to any of the goals. Where there is none, `cost` is `null`. */
  route(start?: Positions, to?: Positions, options?: Given.RouteOptions): Route | NoRoute {
    const ask = this.#trip(start, to, options, OPTIONS.route);
    return this.#withLists(ask, (router) => router.route(ask));
  }

  /** The best route for each pair of a start and a goal. One bare position is paired with all of the other list. */
  routes(starts: Positions, goals: Positions, options?: Given.RoutesOptions): (Route | NoRoute)[] {
    const ask = this.#ask(options, OPTIONS.routes);
    let [from, to] = [positions(starts, "starts", this.#shape), positions(goals, "goals", this.#shape)];
    if (isOnePosition(starts)) from = repeated(from, to.length);
    else if (isOnePosition(goals)) to = repeated(to, from.length);
    if (from.length !== to.length) {
      throw new RangeError(`${from.length / PACKED} starts and ${to.length / PACKED} goals do not pair up`);
    }
    Object.assign(ask, { start: from, to });
    return this.#withLists(ask, (router) => router.routes(ask));
  }

  /** What the cheapest route costs from each cell `to` the goals, or from a `start` to it; `Infinity` for none. */
  field(options: Given.FieldOptions): Float64Array {
    const ask = this.#ask(options, OPTIONS.field);
    return this.#put(ask, (router) => router.field(ask, false));
  }

  /** A field for each goal or start, one after another. */
  fields(options: Given.FieldOptions): Float64Array {
    const ask = this.#ask(options, OPTIONS.field);
    return this.#put(ask, (router) => router.field(ask, true));
  }

  /** For each cell, the row and col of the next on a cheapest route, after its layer on a map with layers; −1 for none. */
  flow(options: Given.FlowOptions): Int32Array {
    const ask = this.#ask(options, OPTIONS.flow);
    if (!ask.to) throw new TypeError("a flow needs its goals, as in { to: [row, col] }");
    return this.#put(ask, (router) => router.flow(ask));
  }

  /** For each cell, the index of the end that gives its cost in `field`; −1 where there is no route. */
  nearest(options: Given.FieldOptions): Int32Array {
    const ask = this.#ask(options, OPTIONS.field);
    return this.#put(ask, (router) => router.nearest(ask));
  }

  /** How many routes join one start and one goal. Infinitely many is an error. */
  count(start?: Position, to?: Position, options?: Given.CountOptions): bigint {
    const ask = this.#trip(start, to, options, OPTIONS.count);
    const digits = this.#put(ask, (router) => router.count(ask, options?.modulus === null));
    return BigInt(`0x0${Array.from(digits.toReversed(), (byte) => byte.toString(16).padStart(2, "0")).join("")}`);
  }

  /** Draws `k` routes, each uniformly from those that `count` counts; none if there is no route. */
  sample(start?: Position, to?: Position, k: number = 1, options?: Given.SampleOptions): Route[] {
    const [ask, draws] = [this.#trip(start, to, options, OPTIONS.sample), whole(k, "k")];
    ask.seed ??= BigInt(Math.floor(Math.random() * 2 ** 53));
    return this.#withLists(ask, (router) => router.sample(ask, draws));
  }

  /** The cells on any route that costs at most the best plus `within`. */
  corridor(start?: Positions, to?: Positions, options?: Given.CorridorOptions): Corridor | NoRoute {
    const ask = this.#trip(start, to, options, OPTIONS.corridor);
    return JSON.parse(this.#put(ask, (router) => router.corridor(ask)));
  }

  /** What a route costs, and each rule that it breaks. Ends and waypoints that are left out are its own. */
  check(route: Route | readonly Cell[], start?: Positions, to?: Positions, options?: Given.TripOptions): Check {
    const own = (isRecord(route) ? route : { cells: route }) as Partial<Route>;
    const path = cells(own.cells, "the route's cells", this.#shape);
    // A route that only came as close as it could never claimed to end at its goal.
    const goal = own.reached === false ? undefined : own.to;
    const ask = this.#trip(start ?? own.from, to ?? goal, options, OPTIONS.check);
    ask.start ??= path.slice(0, PACKED);
    ask.to ??= path.slice(-PACKED);
    ask.via ??= cells(own.via ?? [], "via", this.#shape);
    return JSON.parse(this.#put(ask, (router) => router.check(path, ask)));
  }

  /** What the cheapest route costs from each start to each goal. */
  matrix(starts: Positions, goals: Positions, options?: Given.EndOptions): Matrix {
    const ask = this.#trip(starts ?? [], goals ?? [], options, OPTIONS.matrix);
    return JSON.parse(this.#put(ask, (router) => router.matrix(ask)));
  }

  /** The best route, and then others that are really different, each as cheap as it can find. */
  alternatives(start?: Positions, to?: Positions, options?: Given.AlternativesOptions): Alternatives | NoRoute {
    const ask = this.#trip(start, to, options, OPTIONS.alternatives);
    return JSON.parse(this.#put(ask, (router) => router.alternatives(ask, options?.count ?? 3)));
  }

  /** Lays wires, pipes or connectors so that they keep out of each other's way. */
  layout(all: readonly Given.Net[], options?: Given.LayoutOptions): Layout {
    const [ask, packed] = [this.#ask(options, OPTIONS.layout), nets(all, this.#shape)];
    return JSON.parse(this.#put(ask, (router) => router.layout(...packed, ask)));
  }

  /** Makes walls. As with every edit, the grid that the router was made from stays as it was. */
  block(walls: Positions): void {
    const packed = this.#cells(walls);
    this.#handle.use((router) => router.block(packed));
  }

  /** Opens cells, each with the weight that it had. */
  unblock(walls: Positions): void {
    const packed = this.#cells(walls);
    this.#handle.use((router) => router.unblock(packed));
  }

  /** `weight` is a number, one for each of the cells, or an array of the whole map to take them from. */
  setWeight(chosen: Positions, weight: number | Values): void {
    const packed = this.#cells(chosen);
    const weights = weightsOf(packed, weight, this.#shape);
    this.#handle.use((router) => router.setWeights(packed, weights));
  }

  /** Puts a thin wall on one side of each cell. */
  fence(chosen: Positions, side: Side): void {
    const packed = this.#cells(chosen);
    this.#handle.use((router) => router.fence(packed, text(side, "the side")));
  }

  unfence(chosen: Positions, side: Side): void {
    const packed = this.#cells(chosen);
    this.#handle.use((router) => router.unfence(packed, text(side, "the side")));
  }

  /** Joins two cells at a cost. Of two links between the same cells, the cheaper stands. */
  link(a: Cell, b: Cell, cost: number, options?: Given.LinkOptions): void;
  link(all: readonly Link[], options?: Given.LinkOptions): void;
  link(...given: unknown[]): void {
    const [all, options] = isOnePosition(given[0]) ? [[given.slice(0, 3)], given[3]] : given;
    const [packed, { oneWay = false }] = [links(all, "the links", this.#shape), read(options, { oneWay: flag })];
    this.#handle.use((router) => router.link(...packed, oneWay));
  }

  /** Takes away the links between two cells, in both directions. */
  unlink(a: Cell, b: Cell): void;
  unlink(all: readonly (Link | readonly [Cell, Cell])[]): void;
  unlink(a: unknown, b?: unknown): void {
    const packed = linkEnds(isOnePosition(a) ? [[a, b]] : a, "the links", this.#shape);
    this.#handle.use((router) => router.unlink(packed));
  }

  /** Another router on the map as it is now. The two share it until one is edited. */
  copy(): Router {
    return new Router(this.#shape as Grid, this.#handle.use((router) => router.copy()) as unknown as RouterOptions);
  }

  /** Gives its memory back at once. */
  free(): void {
    this.#handle.free();
  }

  #ask(options: unknown, readers: Readers): Ask {
    return new Ask(options, readers, this.#shape);
  }

  #trip(start: unknown, to: unknown, options: unknown, readers: Readers): Ask {
    return this.#ask(options, readers).withEnds(start, to, this.#shape);
  }

  #put<T>(ask: Ask, question: (router: native.Router) => T): T {
    return ask.run(() => this.#handle.use(question));
  }

  /** For an answer that is a route or a list of them. */
  #withLists<T>(ask: Ask, question: (router: native.Router) => string): T {
    const lists: Lists[] = (ask.lists = []);
    const answer = JSON.parse(this.#put(ask, question));
    let at = 0;
    for (const route of Array.isArray(answer) ? answer : [answer]) {
      if (route.cost !== null) Object.assign(route, lists[at++]);
    }
    return answer;
  }

  #cells(chosen: unknown): Uint32Array {
    return cells(chosen, "the cells", this.#shape);
  }
}

function build(grid: Grid, options: RouterOptions = {}): native.Router {
  const handle = handleOf(grid);
  const given = read(options, { ...ROUTER_OPTIONS, ...RULE_OPTIONS });
  const { preset, rules, maxMemory, progress, onNote } = given;
  const ask = new Ask({ preset, rules, maxMemory, progress, onNote }, ROUTER_OPTIONS, grid);
  const settings = RULES.flatMap((rule) => {
    const value = options?.[rule.key as keyof Rules];
    return value === undefined ? [] : [rule.name, ruleText(rule, value, grid)];
  });
  return ask.run(() => handle.use((cellsOfGrid) => new native.Router(cellsOfGrid, settings, ask)));
}

function ruleText(rule: RuleInfo, value: unknown, shape: Shape): string {
  const plain = value === null ? "none" : flagText(value, rule.key);
  const isLayered = rule.valueName === "POSE" && isList(value) && shape.layers > 1;
  return isLayered ? plain.replace(",", ":") : plain;
}

function repeated(position: Uint32Array, length: number): Uint32Array {
  return new Uint32Array(length).map((_, at) => position[at % PACKED] ?? 0);
}

function weightsOf(packed: Uint32Array, weight: unknown, shape: Shape): Float64Array {
  const weights = new Float64Array(packed.length / PACKED);
  if (!isList(weight)) return weights.fill(number(weight, "the weight"));
  if (weight.length === weights.length && !isList(weight[0])) return weights.map((_, at) => number(weight[at], "a weight"));
  const all = numbers(weight, `weight, which is not one for each of the ${weights.length} cells,`, shape);
  return weights.map((_, at) => {
    const [layer = 0, row = 0, col = 0] = packed.subarray(at * PACKED);
    // A cell off the map is the library's to refuse.
    return all[(layer * shape.rows + row) * shape.cols + col] ?? 1;
  });
}
