// The map as the page holds it. A board never changes, so undo and caches can go by identity.

/** A cell is one number: its weight, or one of these. A text map can say just as much. */
export const WALL = -1;
export const NO_TURN = -2;
export const ONE_WAY = { E: -3, S: -4, W: -5, N: -6 } as const;
export const OPEN = 1;

export type Side = keyof typeof ONE_WAY;
export const SIDES = Object.keys(ONE_WAY) as Side[];

/** The bits of a cell's fences. Its other two sides belong to its neighbours. */
export const FENCE = { E: 1, S: 2 } as const;

export const MAX_CELLS = 2048 * 2048;
export const MAX_SIDE = 8192;
export const MAX_LAYERS = 16;

const SYMBOLS = new Map<number, string>([
  [OPEN, "."],
  [WALL, "#"],
  [NO_TURN, "+"],
  [ONE_WAY.E, ">"],
  [ONE_WAY.S, "v"],
  [ONE_WAY.W, "<"],
  [ONE_WAY.N, "^"],
]);
const VALUES = new Map([...SYMBOLS].map(([value, symbol]) => [symbol, value]));

export interface Shape {
  readonly layers: number;
  readonly rows: number;
  readonly cols: number;
}

export interface Cell {
  readonly layer: number;
  readonly row: number;
  readonly col: number;
}

export interface Board extends Shape {
  readonly cells: Float64Array;
  readonly heights?: Float64Array | undefined;
  readonly fences?: Uint8Array | undefined;
  readonly cellSize: number;
  /** The file that holds just this board, and the flags that it was read with. */
  readonly file?: { name: string; flags: Record<string, string | number> } | undefined;
}

export function checkShape({ layers, rows, cols }: Shape): void {
  const size = `${layers > 1 ? `${layers} × ` : ""}${rows} × ${cols}`;
  if (![layers, rows, cols].every((side) => Number.isInteger(side) && side > 0)) {
    throw new Error(`a map cannot have ${size} cells`);
  }
  if (layers * rows * cols > MAX_CELLS || Math.max(rows, cols) > MAX_SIDE || layers > MAX_LAYERS) {
    throw new Error(
      `the map has ${size} cells, and this page holds as many as 2048 × 2048, with up to ` +
        `${MAX_SIDE} to a side and ${MAX_LAYERS} layers. The command and the packages take larger maps`,
    );
  }
}

export function emptyBoard(shape: Shape): Board {
  checkShape(shape);
  const { layers, rows, cols } = shape;
  const cells = new Float64Array(layers * rows * cols).fill(OPEN);
  return { layers, rows, cols, cells, cellSize: 1 };
}

export const sameShape = (a: Shape, b: Shape): boolean =>
  a.layers === b.layers && a.rows === b.rows && a.cols === b.cols;

export const sameCell = (a: Cell, b: Cell): boolean =>
  a.layer === b.layer && a.row === b.row && a.col === b.col;

export const indexOf = (shape: Shape, cell: Cell): number =>
  (cell.layer * shape.rows + cell.row) * shape.cols + cell.col;

export const cellAt = ({ rows, cols }: Shape, index: number): Cell => ({
  layer: Math.floor(index / (rows * cols)),
  row: Math.floor(index / cols) % rows,
  col: index % cols,
});

export function contains(shape: Shape, { layer, row, col }: Cell): boolean {
  const within = (at: number, size: number): boolean => Number.isInteger(at) && at >= 0 && at < size;
  return within(layer, shape.layers) && within(row, shape.rows) && within(col, shape.cols);
}

/** A cell as the command writes it. */
export const nameOf = (shape: Shape, cell: Cell): string =>
  `${shape.layers > 1 ? `${cell.layer}:` : ""}${cell.row},${cell.col}`;

export const symbolOf = (value: number): string => SYMBOLS.get(value) ?? String(value);
export const valueOf = (symbol: string): number => VALUES.get(symbol) ?? Number(symbol);
export const flowOf = (value: number): Side | undefined => SIDES[ONE_WAY.E - value];
export const hasWeights = (board: Board): boolean =>
  board.cells.some((value) => value >= 0 && value !== OPEN);

/** The board with `value` in these cells, or the same board if that changes nothing. */
export function painted(board: Board, indices: readonly number[], value: number): Board {
  // A cell with no height has no ground to stand on, so it stays a wall.
  const changed = indices.filter(
    (index) => board.cells[index] !== value && !Number.isNaN(board.heights?.[index]),
  );
  if (changed.length === 0) return board;
  const cells = board.cells.slice();
  for (const index of changed) cells[index] = value;
  return { ...board, cells, file: undefined };
}

/** The board without the fences on the east and south sides of these cells. */
export function unfenced(board: Board, indices: readonly number[]): Board {
  if (!board.fences || !indices.some((index) => board.fences?.[index])) return board;
  const fences = board.fences.slice();
  for (const index of indices) fences[index] = 0;
  return { ...board, fences: fences.some(Boolean) ? fences : undefined, file: undefined };
}
