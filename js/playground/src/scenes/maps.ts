// The scenes' maps. All are made up.

import floor0 from "../../../../examples/maps/floor0.txt?raw";
import floor1 from "../../../../examples/maps/floor1.txt?raw";
import racetrackJson from "../../../../examples/maps/racetrack.json?raw";
import { type Board, emptyBoard, OPEN, valueOf, WALL } from "../state/board.ts";

/** A board from a text for each layer, with one character to a cell. */
function sketch(...layers: string[]): Board {
  const rows = layers[0].trim().split(/\s+/);
  const cells = Float64Array.from(layers.join("").replaceAll(/\s/g, ""), valueOf);
  return { layers: layers.length, rows: rows.length, cols: rows[0].length, cells, cellSize: 1 };
}

const sample = (rows: number, cols: number, at: (row: number, col: number) => number): Float64Array =>
  Float64Array.from({ length: rows * cols }, (_, index) => at(Math.floor(index / cols), index % cols));

export const racetrack = sketch(
  (JSON.parse(racetrackJson) as number[][]).map((row) => row.map((wall) => ".#"[wall]).join("")).join("\n"),
);

export const floors = sketch(floor0.replaceAll("G", "."), floor1);

export const room = sketch(`
  ..............
  .........#....
  ..#...........
  ......#.......
  ......#....#..
  ..............
  ...##.........
  ........#.....
  ..............
`);

export const city = sketch(`
  ...+....+...+..
  .#...#+...#....
  ..+..#..+.#.+#.
  +...+..........
  .##...+.##+..+.
  ...+....##.....
  .+...#+....+.#.
  ...#....+......
  +....+....#+...
`);

export const level = sketch(`
  3333.........###...........33333........
  333..........###............333.........
  33.....##.....###.................####..
  3......##.....###.....####........#..#..
  ..............888.....#..#...........#..
  ..............888.....#...........####..
  ....333........###....####..............
  ...33333.......###......................
  ...33333.......###........#####.#####...
  ....333.........###.......#.........#...
  .........................##.........#...
  ....................................#...
  ..####..........###......##.........#...
  .....#..........###.......#.........#...
  .....#.........###........#######.###...
  ...............###......................
  .........33....###....333...............
  ........3333..###....33333.......##.....
  .......33333..###....333333......##.....
  ........333...........3333..............
  33...........###.......33...........3333
  333..........###...................33333
  3333........###...................333333
`);

const chips = `
  ....................
  ....................
  ................##..
  ..##............##..
  ..##............##..
  ..##............##..
  ..##............##..
  ..##............##..
  ..##............##..
  ..##................
  ....................
  ....................
  .........###........
  .........###........
  ....................
`;

export const circuit = sketch(chips, chips.replaceAll("#", "."));

/** A store of 20 by 12 m. Each box is its left, top, right and bottom, in metres. */
export const store = ((): Board => {
  const [rows, cols, cellSize] = [60, 100, 0.2];
  const boxes = [
    ...[2.4, 5.6, 8.6].map((top) => [3.6, top, 12.4, top + 1]),
    ...[15, 16.6, 18.2].map((left) => [left, 9.8, left + 0.2, 12]),
    [16, 1.6, 17.2, 2.4],
    [17.8, 1.6, 19, 2.4],
    [7, 10.8, 8.2, 11.6],
    [8, 3.4, 9.2, 4.4],
  ];
  const cells = sample(rows, cols, (row, col) => {
    const [x, y] = [(col + 0.5) * cellSize, (row + 0.5) * cellSize];
    const inBox = boxes.some(([left, top, right, bottom]) => x > left && x < right && y > top && y < bottom);
    return inBox || row % (rows - 1) === 0 || col % (cols - 1) === 0 ? WALL : OPEN;
  });
  return { layers: 1, rows, cols, cells, cellSize };
})();

/** Three hills on a slope, in whole metres, so that a link to them stays short. */
export const mountain = ((): Board => {
  const [rows, cols] = [72, 120];
  const heights = sample(rows, cols, (row, col) => {
    const hill = (top: number, atRow: number, atCol: number, width: number): number =>
      top * Math.exp(-((row - atRow) ** 2 + (col - atCol) ** 2) / width ** 2);
    const hills = hill(330, 14, 88, 30) + hill(210, 12, 34, 19) + hill(120, 54, 112, 17);
    const gullies = Math.sin(col / 5 + 2 * Math.sin(row / 11)) + Math.sin(row / 4.5 + col / 13);
    return Math.round(500 - 1.6 * row + hills + gullies * (3 + hills / 45));
  });
  return { ...emptyBoard({ layers: 1, rows, cols }), heights, cellSize: 30 };
})();
