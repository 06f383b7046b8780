// Routes, and whatever travels along them.

import type { Point, Track } from "../ask/protocol.ts";
import { cellAt, indexOf } from "../state/board.ts";
import { type Doc, markersOf } from "../state/doc.ts";
import { colourOf, COLOURS, dashesOf } from "./palette.ts";
import { badge, disc, fill, label, line, offset, type Pen, polygon, regular, stroke } from "./pen.ts";
import type { Spot, View } from "./view.ts";

/** A point ahead of a unit's centre and to its right, in cells. */
type Corner = [ahead: number, aside: number];

export interface Unit {
  readonly corners: Corner[];
  readonly rotates: boolean;
}

/** The shape that the rules give a unit, if they give one. The library has accepted them by now. */
export function unitOf({ rules: { body, size }, board }: Doc): Unit | undefined {
  const numbers = ((body ?? size ?? "").match(/-?[\d.]+(e-?\d+)?/gi) ?? []).map(Number);
  const box = (back: number, left: number, front: number, right: number): Corner[] => [
    [back, left],
    [front, left],
    [front, right],
    [back, right],
  ];
  if (numbers.length === 0) return undefined;
  if (!body) return { corners: box(-0.5, -0.5, (numbers[1] ?? numbers[0]) - 0.5, numbers[0] - 0.5), rotates: false };
  const sizes = numbers.map((number) => number / board.cellSize);
  const corners =
    sizes.length === 2
      ? box(-sizes[0] / 2, -sizes[1] / 2, sizes[0] / 2, sizes[1] / 2)
      : sizes.flatMap((ahead, at): Corner[] => (at % 2 ? [] : [[ahead, -sizes[at + 1]]]));
  return { corners, rotates: true };
}

/** The way that a unit on each start takes by following the arrows. */
export function trailsOf(doc: Doc, next: Int32Array): Track[] {
  return markersOf(doc, "start").flatMap((start) => {
    let index = indexOf(doc.board, start);
    if (next[index] < 0) return [];
    const points = [cellAt(doc.board, index)];
    while (next[index] !== index) points.push(cellAt(doc.board, (index = next[index])));
    return [{ points }];
  });
}

const apart = (a: Point, b: Point): number => Math.hypot(a.row - b.row, a.col - b.col);
/** No step is longer than a knight's. */
const isHop = (a: Point, b: Point): boolean => a.layer !== b.layer || apart(a, b) > 2.3;

export const widthOf = (view: View): number => Math.min(7, Math.max(2.5, view.scale * 0.2));

export interface Look {
  readonly width: number;
  readonly isDashed?: boolean;
  /** Moves it off the middle of its cells, so that routes on the same cells all show. */
  readonly shift?: number;
}

export function drawTrack(pen: Pen, view: View, { points, rank = 0, name }: Track, look: Look): void {
  const { width, shift = 0 } = look;
  const colour = colourOf(rank);
  const spotOf = (point: Point): Spot => offset(view.centre(point), 0, shift, -shift);
  const [forward, backward, hops] = [new Path2D(), new Path2D(), new Path2D()];
  const vias: [Point, Point][] = [];
  let last: Path2D | undefined;
  for (let at = 1; at < points.length; at++) {
    const [from, to] = [points[at - 1], points[at]];
    const path = isHop(from, to) ? hops : to.reverse ? backward : forward;
    const [a, b] = [spotOf(from), spotOf(to)];
    if (path !== last) path.moveTo(a.x, a.y);
    if (from.layer === to.layer) path.lineTo(b.x, b.y);
    else vias.push([from, to]);
    last = from.layer === to.layer ? path : undefined;
  }
  for (const path of [forward, backward]) stroke(pen, path, "#ffffffd9", width + 3);
  stroke(pen, hops, colour, width / 2, [0.01, 2.5]);
  stroke(pen, forward, colour, width, look.isDashed ? dashesOf(rank) : []);
  stroke(pen, backward, COLOURS.backward, width, dashesOf(1));
  for (const [from, to] of vias) {
    const triangle = (point: Point): Path2D =>
      regular(spotOf(point), 3, width * 1.4 + 2, (Math.sign(from.layer - to.layer) * Math.PI) / 2);
    badge(pen, triangle(from), colour);
    badge(pen, triangle(to), "white");
    stroke(pen, triangle(to), colour, 2);
    if (name && view.scale >= 9) label(pen, name, offset(spotOf(to), 0, -width - 9, -width - 3), 11, colour);
  }
}

export function drawBends(pen: Pen, view: View, { bends = [] }: Track): void {
  if (view.scale < 10) return;
  for (const bend of bends) {
    const dot = disc(view.centre(bend), widthOf(view) * 0.75);
    fill(pen, dot, "white");
    stroke(pen, dot, COLOURS.route, 2);
  }
}

/** Each number stands where its route is furthest from the others. */
export function drawLabels(pen: Pen, view: View, tracks: readonly Track[]): void {
  const some = ({ points }: Track): Point[] => points.filter((_, at) => at % Math.ceil(points.length / 60) === 0);
  for (const track of tracks) {
    if (!track.label) continue;
    const { points } = track;
    const others = [points[0], ...points.slice(-1), ...tracks.filter((other) => other !== track).flatMap(some)];
    const room = (point: Point): number =>
      Math.min(...others.map((other) => apart(point, other) + Math.abs(point.layer - other.layer)));
    const spot = view.centre(some(track).reduce((a, b) => (room(b) > room(a) ? b : a)));
    badge(pen, disc(spot, 10), colourOf(track.rank ?? 0));
    label(pen, track.label, spot, 13, "white");
  }
}

export function drawUnit(pen: Pen, view: View, unit: Unit, point: Point, isSolid = false): void {
  const angle = unit.rotates ? (point.facing ?? 0) : 0;
  const spotOf = ([ahead, aside]: Corner): Spot => offset(view.centre(point), angle, ahead * view.scale, aside * view.scale);
  const outline = polygon(unit.corners.map(spotOf));
  fill(pen, outline, isSolid ? "#ffc933" : "#1f6feb14");
  if (unit.rotates) {
    const front = Math.max(...unit.corners.map(([ahead]) => ahead));
    line([spotOf([front * 0.6, -front * 0.3]), spotOf([front * 0.85, 0]), spotOf([front * 0.6, front * 0.3])], outline);
  }
  stroke(pen, outline, isSolid ? COLOURS.ink : "#1f6feb99", isSolid ? 2 : 1);
}

/** A unit's outline at intervals along a route. */
export function drawGhosts(pen: Pen, view: View, unit: Unit, { points }: Track): void {
  const interval = 2.6 * Math.max(...unit.corners.map((corner) => Math.hypot(...corner)));
  let last: Point | undefined;
  for (const point of points) {
    if (last && apart(last, point) < interval && point !== points.at(-1)) continue;
    drawUnit(pen, view, unit, (last = point));
  }
}

/** Puts a unit on each track, at one speed, so that the one on the longest has gone `share` of its way. */
export function drawTravellers(pen: Pen, view: View, tracks: readonly Track[], share: number, unit?: Unit): void {
  const length = (a: Point, b: Point): number => (isHop(a, b) ? 2 : apart(a, b));
  const total = ({ points }: Track): number => points.slice(1).reduce((sum, to, at) => sum + length(points[at], to), 0);
  const gone = share * Math.max(...tracks.map(total));
  for (const { points, rank } of tracks) {
    let [at, left] = [0, gone];
    while (at + 1 < points.length && left >= length(points[at], points[at + 1])) left -= length(points[at], points[++at]);
    const [from, to = from] = points.slice(at, at + 2);
    const part = from === to || isHop(from, to) ? 0 : left / length(from, to);
    const here = { ...from, row: from.row + (to.row - from.row) * part, col: from.col + (to.col - from.col) * part };
    if (unit) drawUnit(pen, view, unit, here, true);
    else {
      const dot = disc(view.centre(here), widthOf(view) + 3);
      badge(pen, dot, rank === undefined ? "#ffc933" : colourOf(rank));
      stroke(pen, dot, COLOURS.ink, 2);
    }
  }
}
