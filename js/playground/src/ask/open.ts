// A user's file, read by the library and turned into a board.

import { type Grid, load } from "gridturn";
import { type Board, type Cell, emptyBoard, FENCE, NO_TURN, ONE_WAY, SIDES, WALL } from "../state/board.ts";
import type { Texts } from "../state/doc.ts";
import { camelCase, renamed } from "./call.ts";
import type { Opened } from "./protocol.ts";

/** Well above what the largest board takes, and low enough to refuse a huge picture before it is unpacked. */
const MAX_MEMORY = 400e6;

export function cellOf(list: readonly number[]): Cell {
  const [col, row, layer = 0] = list.toReversed();
  return { layer, row, col };
}

export function open(name: string, bytes: ArrayBuffer, texts: Texts): Opened {
  const isNumber = (flag: string): boolean => /^(skip-|nodata)/.test(flag) && Number.isFinite(Number(texts[flag]));
  const flags = Object.fromEntries(Object.entries(texts).map(([flag, text]) => [flag, isNumber(flag) ? Number(text) : text]));
  const grid = load(bytes, { name, maxMemory: MAX_MEMORY, ...renamed(flags, camelCase) });
  try {
    const [width, height] = grid.cellSides;
    const isSquare = width === height;
    // The reader's own note on this advises a rule that cannot help a board of squares.
    const notes = grid.notes.filter((note) => isSquare || !note.includes("cells are not square"));
    if (!isSquare) notes.push(`its cells of ${width} by ${height} are taken as squares of ${width}`);
    // The file itself would give other distances than the board.
    const file = isSquare ? { name, flags } : undefined;
    const board = { ...boardOf(grid), cellSize: width, file };
    return { board, notes, starts: grid.starts.map(cellOf), goals: grid.goals.map(cellOf) };
  } finally {
    grid.free();
  }
}

function boardOf(grid: Grid): Board {
  const board = emptyBoard(grid);
  const { cells } = board;
  const { weights, elevation, oneWay, fences: sides } = grid;
  if (weights) cells.set(weights);
  const mark = (mask: Uint8Array | undefined, value: number): void =>
    mask?.forEach((marked, at) => {
      if (marked) cells[at] = value;
    });
  mark(grid.noTurn, NO_TURN);
  for (const side of SIDES) mark(oneWay[side], ONE_WAY[side]);
  mark(grid.blocked, WALL);
  const fences = new Uint8Array(cells.length).map((_, at) => (sides.E?.[at] ? FENCE.E : 0) | (sides.S?.[at] ? FENCE.S : 0));
  return { ...board, heights: elevation ?? undefined, fences: fences.some(Boolean) ? fences : undefined };
}
