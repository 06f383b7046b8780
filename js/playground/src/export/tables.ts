// A board's cells as the lines of a text.

import { type Board, FENCE, type Shape, symbolOf } from "../state/board.ts";

/** The values as layers of rows. */
export function layersOf<T>({ layers, rows, cols }: Shape, at: (index: number) => T): T[][][] {
  const times = <U>(length: number, make: (at: number) => U): U[] => Array.from({ length }, (_, i) => make(i));
  return times(layers, (layer) => times(rows, (row) => times(cols, (col) => at((layer * rows + row) * cols + col))));
}

/** Nested lists with a row to a line, and with no level for the layers of a flat map. */
function nested(layers: string[][]): string {
  const list = (items: string[], outer: string): string =>
    `[\n${items.map((item) => `${outer}    ${item},\n`).join("")}${outer}]`;
  return list(layers.length === 1 ? layers[0] : layers.map((rows) => list(rows, "    ")), "");
}

/** Numbers as nested lists. `missing` is the word for NaN. */
export const numbers = (shape: Shape, values: ArrayLike<number>, missing: string): string =>
  nested(
    layersOf(shape, (index) => (Number.isNaN(values[index]) ? missing : values[index])).map((rows) =>
      rows.map((row) => `[${row.join(", ")}]`),
    ),
  );

/** Nested lists of strings, with a character for each cell and no weights. */
export const symbols = (board: Board): string =>
  nested(
    layersOf(board, (index) => symbolOf(board.cells[index] < 0 ? board.cells[index] : 1)).map((rows) =>
      rows.map((row) => `"${row.join("")}"`),
    ),
  );

/** A text map for each layer: a maze where there are fences, and otherwise the cells with `gap` between them. */
export function mapTexts(board: Board, gap: string): string[] {
  const { cells, fences } = board;
  if (!fences) {
    const layers = layersOf(board, (index) => symbolOf(cells[index]));
    return layers.map((rows) => rows.map((row) => row.join(gap)).join("\n"));
  }
  const width = cells.reduce((most, value) => Math.max(most, symbolOf(value).length), 2);
  const rail = (isClosed: boolean): string => `${(isClosed ? "-" : " ").repeat(width)}+`;
  return layersOf(board, (index) => index).map((rows) => {
    const lines = rows.flatMap((row, at) => {
      const post = (index: number): string => (fences[index] & FENCE.E || index === row.at(-1) ? "|" : " ");
      return [
        `|${row.map((index) => symbolOf(cells[index]).padEnd(width) + post(index)).join("")}`,
        `+${row.map((index) => rail((fences[index] & FENCE.S) > 0 || at === rows.length - 1)).join("")}`,
      ];
    });
    return [`+${rail(true).repeat(board.cols)}`, ...lines].join("\n");
  });
}
