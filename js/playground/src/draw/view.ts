// Where each cell is on the canvas. The layers lie side by side on one sheet, which pans and zooms.

import { type Cell, contains, type Shape } from "../state/board.ts";

export interface Spot {
  readonly x: number;
  readonly y: number;
}

/** Room round the sheet, in pixels. */
const MARGIN = 22;
const MAX_SCALE = 96;

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export class View {
  shape: Shape = { layers: 1, rows: 1, cols: 1 };
  width = 1;
  height = 1;
  /** Pixels to a cell. */
  scale = 1;
  /** Whether it shows the whole map, as it then goes on doing when the canvas changes size. */
  isFitted = true;
  #origin: Spot = { x: 0, y: 0 };
  #across = 1;
  #fittedScale = 1;
  /** The room between two layers, in cells. */
  #gap = 0;

  fit(shape = this.shape): void {
    this.shape = shape;
    const { layers, rows, cols } = shape;
    const scaleFor = (across: number): number => {
      const down = Math.ceil(layers / across);
      const fits = Math.min((this.width - MARGIN * (across + 1)) / across / cols, (this.height - MARGIN * (down + 1)) / down / rows);
      return clamp(fits, 1e-3, MAX_SCALE * 0.6);
    };
    const choices = Array.from({ length: layers }, (_, at) => layers - at);
    this.#across = choices.toSorted((a, b) => scaleFor(b) - scaleFor(a))[0];
    this.scale = this.#fittedScale = scaleFor(this.#across);
    this.#gap = MARGIN / this.scale;
    const sheet = this.#sheet();
    this.#origin = { x: (this.width - sheet.x) / 2, y: (this.height - sheet.y) / 2 };
    this.isFitted = true;
  }

  resize(width: number, height: number): void {
    [this.width, this.height] = [width, height];
    if (this.isFitted) this.fit();
  }

  /** Some of the sheet always stays in sight. */
  pan(dx: number, dy: number): void {
    const sheet = this.#sheet();
    const kept = 3 * MARGIN;
    this.#origin = {
      x: clamp(this.#origin.x + dx, kept - sheet.x, this.width - kept),
      y: clamp(this.#origin.y + dy, kept - sheet.y, this.height - kept),
    };
    this.isFitted = false;
  }

  zoom(factor: number, about: Spot = { x: this.width / 2, y: this.height / 2 }): void {
    const scale = clamp(this.scale * factor, this.#fittedScale / 2, MAX_SCALE);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.#origin.x - about.x) * growth, (this.#origin.y - about.y) * growth);
  }

  /** Pans as little as brings the cell into sight. */
  reveal(cell: Cell): void {
    const { x, y } = this.centre(cell);
    const [dx, dy] = [clamp(x, MARGIN, this.width - MARGIN) - x, clamp(y, MARGIN, this.height - MARGIN) - y];
    if (dx || dy) this.pan(dx, dy);
  }

  /** The top left corner of a layer. */
  corner(layer: number): Spot {
    return {
      x: this.#origin.x + (layer % this.#across) * (this.shape.cols + this.#gap) * this.scale,
      y: this.#origin.y + Math.floor(layer / this.#across) * (this.shape.rows + this.#gap) * this.scale,
    };
  }

  centre({ layer, row, col }: Cell): Spot {
    const { x, y } = this.corner(layer);
    return { x: x + (col + 0.5) * this.scale, y: y + (row + 0.5) * this.scale };
  }

  cellUnder(spot: Spot): Cell | undefined {
    return this.#onEachLayer(spot).find((cell) => contains(this.shape, cell));
  }

  nearestCell(spot: Spot): Cell {
    const { rows, cols } = this.shape;
    const cells = this.#onEachLayer(spot).map(({ layer, row, col }) => ({
      layer,
      row: clamp(row, 0, rows - 1),
      col: clamp(col, 0, cols - 1),
    }));
    return cells.toSorted((a, b) => distance(this.centre(a), spot) - distance(this.centre(b), spot))[0];
  }

  /** Visits the cells in sight: all, or one in `stride` each way. */
  eachCell(visit: (index: number, x: number, y: number, row: number, col: number) => void, stride = 1): void {
    const { layers, rows, cols } = this.shape;
    const first = (edge: number): number => Math.max(0, Math.floor(-edge / this.scale / stride) - 1) * stride + (stride >> 1);
    for (let layer = 0; layer < layers; layer++) {
      const { x, y } = this.corner(layer);
      for (let row = first(y); row < rows && y + row * this.scale < this.height; row += stride) {
        for (let col = first(x); col < cols && x + col * this.scale < this.width; col += stride) {
          visit((layer * rows + row) * cols + col, x + (col + 0.5) * this.scale, y + (row + 0.5) * this.scale, row, col);
        }
      }
    }
  }

  #onEachLayer(spot: Spot): Cell[] {
    return Array.from({ length: this.shape.layers }, (_, layer) => {
      const { x, y } = this.corner(layer);
      return { layer, row: Math.floor((spot.y - y) / this.scale), col: Math.floor((spot.x - x) / this.scale) };
    });
  }

  #sheet(): Spot {
    const { layers, rows, cols } = this.shape;
    const span = (panels: number, cells: number): number => (panels * (cells + this.#gap) - this.#gap) * this.scale;
    return { x: span(this.#across, cols), y: span(Math.ceil(layers / this.#across), rows) };
  }
}

export const distance = (a: Spot, b: Spot): number => Math.hypot(a.x - b.x, a.y - b.y);
