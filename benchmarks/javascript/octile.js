// Reads a map and pairs of cells, and prints a line of seconds and answers for each of: our routes, the
// peer's routes, and our field.

import { json } from "node:stream/consumers";
import PF from "pathfinding";

import { Grid, Router } from "../../js/dist/index.js";

const [rows, cols, blocked, pairs] = await json(process.stdin);

/** Processor time in seconds, and the result. */
function timed(work) {
  const started = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(started);
  return [(user + system) / 1e6, result];
}

/** Repeats a run at least twice, and until the engine has compiled what is hot. */
function printBest(run, seconds = 0.5) {
  const runs = [];
  for (let spent = 0; runs.length < 2 || spent < seconds; spent += runs.at(-1)[0]) runs.push(run());
  console.log(runs.reduce((best, other) => (other[0] < best[0] ? other : best)).flat().join(" "));
}

const router = new Router(new Grid({ rows, cols, blocked }), { preset: "octile" });
// V8 takes about a second to optimise the module's searches, on threads that count in the clock.
printBest(() => timed(() => pairs.map(([start, goal]) => router.route(start, goal).cost)), 1.5);

const theirs = new PF.Grid(Array.from({ length: rows }, (_, row) => blocked.slice(row * cols, (row + 1) * cols)));
const finder = new PF.AStarFinder({ diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles, heuristic: PF.Heuristic.octile });
const [nodes, clean] = [theirs.nodes.flat(), { g: 0, h: 0, f: 0, opened: false, closed: false, parent: null }];
for (const node of nodes) Object.assign(node, clean);
printBest(() => {
  const runs = pairs.map(([start, goal]) => {
    const run = timed(() => finder.findPath(start[1], start[0], goal[1], goal[0], theirs));
    // A search spoils its grid. A copy would leave garbage, to be collected inside the next one's clock.
    for (const node of nodes) if (node.opened) Object.assign(node, clean);
    return run;
  });
  return [runs.reduce((sum, [time]) => sum + time, 0), runs.map(([, path]) => PF.Util.pathLength(path))];
});

printBest(() => {
  const [time, field] = timed(() => router.field({ to: pairs[0][1] }));
  return [time, field.reduce((sum, cost) => (cost < Infinity ? sum + cost : sum), 0)];
});
