// Asks the router one question, and puts its answer in the one form that the page shows.

import type { Alternatives, Corridor, EndOptions, Layout, NoRoute, Pose, Route, Router } from "gridturn";
import { type Board, indexOf } from "../state/board.ts";
import type { Question } from "../state/questions.ts";
import { argumentsOf, type Call, camelCase, netsOf, renamed } from "./call.ts";
import { cellOf } from "./open.ts";
import { type Answer, plainly, type Point, type Track } from "./protocol.ts";

const SAMPLES = 4;

const REASONS: Record<NoRoute["reason"], string> = {
  "start-blocked": "the start is closed",
  "goal-blocked": "the goal is closed",
  unreachable: "the walls or the rules keep the ends apart",
  "over-max-cost": "no route is within the max cost",
};

type Shown = Omit<Answer, "notes" | "json" | "milliseconds"> & { notes?: string[]; json?: object };

interface Context {
  readonly router: Router;
  readonly board: Board;
  readonly call: Call;
}

export function answer(router: Router, board: Board, call: Call): Answer {
  const { question } = call;
  const { inOrder, named } = argumentsOf(call);
  const heard: string[] = [];
  const poses = question === "route" || question === "alternatives";
  const options = { ...renamed(named, camelCase), ...(poses && { poses }), onNote: (note: string) => heard.push(note) };
  const started = performance.now();
  const result = Reflect.apply(router[question], router, [...inOrder, options]);
  const milliseconds = performance.now() - started;
  const shown = result.cost === null ? noRoute(result, heard) : SHOW[question](result as never, { router, board, call });
  const json = shown.json && jsonOf(shown.json);
  return { ...shown, json, notes: [...(shown.notes ?? []), ...heard], milliseconds };
}

/** The command writes a modulus as a number, which may have more digits than JavaScript's can hold. */
const jsonOf = (content: object): string => JSON.stringify({ format: 1, ...content }).replace(/"modulus":"(\d+)"/, '"modulus":$1');

/** They are asked for only to draw the route. */
const withoutPoses = (route: Route): Route => ({ ...route, poses: undefined });

/** A further question about the same ends. It may need more memory than the answer did, and must not cost the answer. */
function followUp<T>({ options }: Call, ask: (ends: EndOptions) => T): { value?: T; notes: string[] } {
  try {
    return { value: ask({ snap: options.snap as number | undefined }), notes: [] };
  } catch (error) {
    return { notes: [`no route is drawn: ${plainly(error)}`] };
  }
}

function noRoute(json: NoRoute, heard: string[]): Shown {
  const isExplained = heard.length > 0 && json.reason.endsWith("blocked");
  const notes = isExplained ? [] : [REASONS[json.reason]];
  return { figures: [["cost", "No route"]], notes, failed: true, tracks: [], json };
}

function trackOf(route: Route, { rows, cellSize }: Board): Track {
  const pointOf = ({ layer = 0, x, y, yaw, reverse }: Pose): Point => ({
    layer,
    row: rows - y / cellSize - 0.5,
    col: x / cellSize - 0.5,
    facing: -yaw,
    reverse,
  });
  const points = route.poses?.length ? route.poses.map(pointOf) : route.cells.map(cellOf);
  return { points, bends: route.bends.map(cellOf) };
}

const SHOW: Record<Question, (result: never, context: Context) => Shown> = {
  route(json: Route, { board }) {
    const figures: Shown["figures"] = [
      ["cost", json.cost],
      ["turns", json.turns],
      ["steps", json.steps],
    ];
    if (json.steepest !== undefined) figures.push(["steepest", `${json.steepest.toFixed(1)}%`]);
    const notes = json.reached ? [] : ["no goal can be reached, so the route ends as near to one as it can"];
    return { figures, notes, tracks: [trackOf(json, board)], json: withoutPoses(json) };
  },

  field(costs: Float64Array) {
    const reached = costs.filter(Number.isFinite);
    const figures: Shown["figures"] = [
      ["dearest cell", reached.reduce((a, b) => Math.max(a, b), 0)],
      ["cells with a route", reached.length],
    ];
    return { figures, costs, tracks: [], ...nowhere(reached.length) };
  },

  flow(cells: Int32Array, { router, board }) {
    const width = cells.length / board.cells.length;
    const next = new Int32Array(board.cells.length).map((_, index) => {
      const last = (index + 1) * width - 1;
      const layer = width > 2 ? cells[last - 2] : 0;
      return cells[last] < 0 ? -1 : indexOf(board, { layer, row: cells[last - 1], col: cells[last] });
    });
    const reached = next.filter((index) => index >= 0).length;
    const { turnCost, maxTurn } = router.rules;
    const turnsAreFree = turnCost === "0" && maxTurn === "180";
    const notes = turnsAreFree ? [] : ["each arrow is for a unit that may set off any way, so a trail of them ignores the rules on turns"];
    return { figures: [["cells with a route", reached]], notes, next, tracks: [], ...nowhere(reached) };
  },

  corridor(json: Corridor, { router, board, call }) {
    const costs = new Float64Array(board.cells.length).fill(Infinity);
    for (const [at, cell] of json.cells.entries()) costs[indexOf(board, cellOf(cell))] = json.costs[at];
    const { value: best, notes } = followUp(call, (ends) => router.route(call.from, call.to, { ...ends, via: call.via, poses: true }));
    const figures: Shown["figures"] = [
      ["best cost", json.cost],
      ["cells", json.cells.length],
    ];
    return { figures, notes, costs, tracks: !best || best.cost === null ? [] : [trackOf(best, board)], json };
  },

  count(count: bigint, { router, board, call }) {
    const cheapest = call.options.cheapest === true;
    const { modulus } = router.rules;
    const [[from], [to]] = [call.from, call.to];
    const { value: drawn, notes } = followUp(call, (ends) => router.sample(from, to, 3 * SAMPLES, { ...ends, cheapest, seed: 0 }));
    const distinct = new Map(drawn?.map((route) => [route.cells.join(";"), route]));
    const tracks = [...distinct.values()].slice(0, SAMPLES).map((route, rank) => ({ ...trackOf(route, board), rank }));
    const label = `${cheapest ? "cheapest " : ""}route${count === 1n ? "" : "s"}`;
    // By a modulus, 0 may be a remainder.
    const failed = count === 0n && (!modulus || drawn?.length === 0);
    const reason = failed ? followUp(call, (ends) => (router.route(from, to, ends) as NoRoute).reason).value : undefined;
    return {
      figures: [[modulus ? `${label}, modulo ${modulus}` : label, count]],
      notes: failed ? ["an end is closed, or the walls or the rules keep the ends apart"] : notes,
      failed,
      tracks,
      // The command has no reason where it could not tell no route from a remainder.
      json: { count: String(count), modulus, reason: modulus && reason === "unreachable" ? undefined : reason },
    };
  },

  alternatives(json: Alternatives, { board }) {
    const { routes } = json;
    return {
      figures: routes.map(({ cost }, rank) => [rank ? `route ${rank + 1}` : "best cost", cost]),
      tracks: routes.map((route, rank) => ({ ...trackOf(route, board), rank, label: String(rank + 1) })),
      json: { ...json, routes: routes.map(withoutPoses) },
    };
  },

  layout(json: Layout, { call }) {
    const names = netsOf(call).map(({ name }) => name);
    const tracks = json.nets.flatMap(({ name, branches }) =>
      branches.map((cells) => ({ points: cells.map(cellOf), rank: names.indexOf(name), name })),
    );
    const figures: Shown["figures"] = [
      ["cost", json.cost],
      ["wires laid", `${json.nets.length} of ${names.length}`],
    ];
    if (call.options["crossing-cost"] !== undefined) figures.push(["crossings", json.crossings.length]);
    return { figures, failed: json.failed.length > 0, tracks, json };
  },
};

const nowhere = (reached: number): Pick<Shown, "failed" | "notes"> =>
  reached > 0 ? {} : { failed: true, notes: ["no cell has a route, since every end is closed"] };
