// The signs in and between cells, each drawn only where the cells are large enough for it.

import type { Answer } from "../ask/protocol.ts";
import { type Board, cellAt, FENCE, flowOf, NO_TURN, OPEN, WALL } from "../state/board.ts";
import { angleOf } from "../state/headings.ts";
import { rangeOf } from "./bitmaps.ts";
import { COLOURS } from "./palette.ts";
import { arrow, cross, fill, line, type Pen, regular, setFont, stroke } from "./pen.ts";
import type { Spot, View } from "./view.ts";

const BRIEF = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });
const brief = (value: number): string => (value >= 10 && value < 1e4 ? value.toFixed(0) : BRIEF.format(value));

/** Cells to a sign, so that signs are this many pixels apart. */
const strideFor = (view: View, pixels: number): number => Math.ceil(pixels / view.scale);

export function drawGrid(pen: Pen, view: View): void {
  const { scale, shape } = view;
  if (scale < 12) return;
  const path = new Path2D();
  view.eachCell((_, x, y, row, col) => {
    if (col < shape.cols - 1) side(path, view, x, y, "E");
    if (row < shape.rows - 1) side(path, view, x, y, "S");
  });
  stroke(pen, path, "#252b3714", 1);
}

function side(path: Path2D, { scale }: View, x: number, y: number, which: keyof typeof FENCE): void {
  const half = scale / 2;
  path.moveTo(x + half, y + half);
  if (which === "E") path.lineTo(x + half, y - half);
  else path.lineTo(x - half, y + half);
}

export function drawSigns(pen: Pen, view: View, board: Board, withWeights: boolean): void {
  const { scale } = view;
  if (scale < 3) return;
  const [noTurn, oneWay, fences] = [new Path2D(), new Path2D(), new Path2D()];
  setFont(pen, Math.min(12, scale * 0.5), "#5b431d");
  view.eachCell((index, x, y) => {
    const [value, fence] = [board.cells[index], board.fences?.[index] ?? 0];
    if (fence & FENCE.E) side(fences, view, x, y, "E");
    if (fence & FENCE.S) side(fences, view, x, y, "S");
    if (value === OPEN || value === WALL || scale < 6) return;
    const flow = flowOf(value);
    if (flow) arrow(oneWay, { x, y }, angleOf(flow), scale * 0.28);
    else if (value === NO_TURN) cross(noTurn, { x, y }, 0, scale * 0.27);
    else if (withWeights && scale >= 15) pen.fillText(brief(value), x, y + 0.5, scale - 2);
  });
  const width = Math.max(1, scale / 16);
  stroke(pen, noTurn, COLOURS.noTurn, width);
  stroke(pen, oneWay, COLOURS.oneWay, width);
  stroke(pen, fences, COLOURS.wall, Math.max(1, scale / 8));
}

/** Lines of equal value at round intervals, traced through the squares between cell centres. */
export function drawContours(pen: Pen, view: View, values: Float64Array, colour: string): void {
  const [least, most] = rangeOf(values);
  if (!(most > least)) return;
  const decade = 10 ** Math.floor(Math.log10((most - least) / 16));
  const interval = decade * ([1, 2, 5].find((digit) => (most - least) / (digit * decade) <= 20) ?? 10);
  const { rows, cols } = view.shape;
  const stride = strideFor(view, 4);
  const size = stride * view.scale;
  const path = new Path2D();
  view.eachCell((index, x, y, row, col) => {
    if (row + stride >= rows || col + stride >= cols) return;
    const round = [0, 1, cols + 1, cols].map((step) => values[index + step * stride] / interval);
    const top = Math.max(...round);
    if (!Number.isFinite(top)) return;
    const level = Math.floor(top);
    const crossings: Spot[] = [];
    for (const [at, from] of round.entries()) {
      const to = round[(at + 1) % 4];
      if (from < level === to < level) continue;
      const share = (level - from) / (to - from);
      crossings.push({ x: x + size * [share, 1, 1 - share, 0][at], y: y + size * [0, share, 1, 1 - share][at] });
    }
    line(crossings.slice(0, 2), path);
    line(crossings.slice(2), path);
  }, stride);
  stroke(pen, path, colour, 1);
}

export function drawField(pen: Pen, view: View, costs: Float64Array): void {
  const [, most] = rangeOf(costs);
  const digits = Math.max(3, brief(Math.min(most, 9999)).length);
  const size = Math.min(12, (view.scale - 3) / digits / 0.64);
  if (size < 7.5) return drawContours(pen, view, costs, "#252b3780");
  setFont(pen, size, COLOURS.ink);
  view.eachCell((index, x, y) => {
    if (costs[index] < Infinity) pen.fillText(brief(costs[index]), x, y + 0.5);
  });
}

export function drawOutOfReach(pen: Pen, view: View, board: Board, { costs, next }: Answer): void {
  const path = new Path2D();
  view.eachCell((index, x, y) => {
    const isCutOff = costs?.[index] === Infinity || next?.[index] === -1;
    if (isCutOff && board.cells[index] !== WALL) cross(path, { x, y }, Math.PI / 4, 3);
  }, strideFor(view, 12));
  stroke(pen, path, "#b0616b", 1);
}

export function drawOutline(pen: Pen, view: View, costs: Float64Array): void {
  if (view.scale < 2) return;
  const { rows, cols } = view.shape;
  const path = new Path2D();
  view.eachCell((index, x, y, row, col) => {
    const isIn = costs[index] < Infinity;
    if (col < cols - 1 && isIn !== costs[index + 1] < Infinity) side(path, view, x, y, "E");
    if (row < rows - 1 && isIn !== costs[index + cols] < Infinity) side(path, view, x, y, "S");
  });
  stroke(pen, path, "#1c4f8f", 1.5);
}

/** Where cells are small, each arrow points to where several steps lead. A triangle leads to another layer. */
export function drawFlow(pen: Pen, view: View, next: Int32Array): void {
  const stride = strideFor(view, 13);
  const reach = Math.min(9, stride * view.scale * 0.26);
  const [arrows, hops] = [new Path2D(), new Path2D()];
  view.eachCell((index, x, y) => {
    if (next[index] < 0 || next[index] === index) return;
    let ahead = index;
    for (let step = 0; step < stride; step++) ahead = next[ahead];
    const [from, to] = [cellAt(view.shape, index), cellAt(view.shape, ahead)];
    if (from.layer === to.layer) arrow(arrows, { x, y }, Math.atan2(to.row - from.row, to.col - from.col), reach);
    else hops.addPath(regular({ x, y }, 3, reach, (Math.sign(from.layer - to.layer) * Math.PI) / 2));
  }, stride);
  stroke(pen, arrows, "#4d5f7cb3", 1.2);
  fill(pen, hops, "#4d5f7c");
}
