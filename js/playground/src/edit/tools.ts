// What each tool does to the document, whether a pointer or the keyboard wields it.

import type { App } from "../app.ts";
import { type Cell, contains, indexOf, NO_TURN, ONE_WAY, OPEN, painted, sameCell, type Shape, SIDES, unfenced, WALL } from "../state/board.ts";
import { isEnd, type Marker, MAX_MARKERS, type Role, ROLES, withMarker, withoutMarker } from "../state/doc.ts";
import { nearestHeading, nextHeading } from "../state/headings.ts";
import { say } from "../ui/message.ts";

export const TOOLS = {
  move: { title: "Pan", help: "Drag the map around" },
  wall: { title: "Wall", help: "Draw walls" },
  erase: { title: "Erase", help: "Clear cells, and take markers away" },
  weight: { title: "Weight", help: "Paint cells that cost more, or less" },
  noTurn: { title: "No turn", help: "Paint cells in which no route may turn" },
  oneWay: { title: "One way", help: "Paint cells that flow the way you drag" },
  start: { title: "Start", help: "Add a start" },
  goal: { title: "Goal", help: "Add a goal" },
  via: { title: "Waypoint", help: "Add a cell that the route must pass" },
  link: { title: "Link", help: "Drag between two cells to join them" },
} as const;

export type Tool = keyof typeof TOOLS;

const LINK_PRICE = 1;

const isRole = (tool: Tool): tool is Role => tool in ROLES;
export const isBrush = (tool: Tool): boolean => tool !== "move" && !isRole(tool);

/** Takes an action on to another cell. All of it is one step to undo. */
export type Drag = (cell: Cell) => void;

/** Uses the tool in hand on a cell. */
export function useTool(app: App, cell: Cell, gesture: object): Drag | undefined {
  const { tool } = app.hand;
  if (isRole(tool)) return place(app, tool, cell, gesture);
  app.hold({ selected: undefined });
  return isBrush(tool) ? paint(app, cell, gesture) : undefined;
}

export function carry(app: App, at: number, gesture: object): Drag {
  app.hold({ selected: at });
  return (cell) => {
    const { selected, doc } = app;
    if (!selected || app.hand.selected !== at || sameCell(selected, cell)) return;
    app.change(withMarker(doc, at, { layer: cell.layer, row: cell.row, col: cell.col }), gesture);
  };
}

/** Turns an end to the heading nearest an angle, or with no angle to the next. */
export function turn(app: App, at: number, angle?: number, gesture?: object): void {
  const end = app.doc.markers[at];
  if (!end || !isEnd(end)) return;
  const { headings } = app.asker;
  const heading = angle === undefined ? nextHeading(end.heading, headings) : nearestHeading(angle, headings);
  if (heading !== end.heading) app.change(withMarker(app.doc, at, { heading }), gesture);
}

export const remove = (app: App, at: number, gesture?: object): void => app.change(withoutMarker(app.doc, at), gesture);

function place(app: App, role: Role, cell: Cell, gesture: object): Drag | undefined {
  const { board, markers } = app.doc;
  const added: Marker[] =
    role === "link" ? [cell, beside(board, cell)].map((end) => ({ ...end, role, price: LINK_PRICE })) : [{ ...cell, role }];
  if (markers.length + added.length > MAX_MARKERS) return void say(`This page holds up to ${MAX_MARKERS} markers.`);
  app.change({ markers: [...markers, ...added] }, gesture);
  const drag = carry(app, app.doc.markers.length - 1, gesture);
  return (to) => void (sameCell(to, cell) || drag(to));
}

/** Where a link leads until it is dragged: to the next layer if there is one. */
function beside(shape: Shape, cell: Cell): Cell {
  const near = (["layer", "col", "row"] as const).flatMap((axis) => [1, -1].map((by) => ({ ...cell, [axis]: cell[axis] + by })));
  return near.find((other) => contains(shape, other)) ?? cell;
}

function paint(app: App, first: Cell, gesture: object): Drag {
  const { tool, brush, weight, side } = app.hand;
  const values: Partial<Record<Tool, number>> = { wall: WALL, weight, noTurn: NO_TURN, oneWay: ONE_WAY[side] };
  let value = values[tool] ?? OPEN;
  let last = first;
  const drag: Drag = (cell) => {
    if (tool === "oneWay" && cell.layer === last.layer && !sameCell(cell, last)) {
      value = ONE_WAY[nearestHeading(Math.atan2(cell.row - last.row, cell.col - last.col), SIDES) ?? side];
    }
    const { board } = app.doc;
    const indices = between(last, cell).flatMap((middle) => under(board, middle, brush));
    app.change({ board: painted(tool === "erase" ? unfenced(board, indices) : board, indices, value) }, gesture);
    last = cell;
  };
  drag(first);
  return drag;
}

/** The cells along a line. Each shares a side with the next, so that no diagonal slips through a wall. */
function between(from: Cell, to: Cell): Cell[] {
  if (from.layer !== to.layer) return [to];
  const [rows, cols] = [to.row - from.row, to.col - from.col];
  const steps = Math.abs(rows) + Math.abs(cols);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const down = Math.round((step * Math.abs(rows)) / (steps || 1));
    return { layer: to.layer, row: from.row + down * Math.sign(rows), col: from.col + (step - down) * Math.sign(cols) };
  });
}

function under(shape: Shape, { layer, row, col }: Cell, size: number): number[] {
  const indices = [];
  const reach = size >> 1;
  for (let r = Math.max(0, row - reach); r <= Math.min(shape.rows - 1, row + reach); r++) {
    for (let c = Math.max(0, col - reach); c <= Math.min(shape.cols - 1, col + reach); c++) {
      indices.push(indexOf(shape, { layer, row: r, col: c }));
    }
  }
  return indices;
}
