import assert from "node:assert/strict";
import { test } from "node:test";

import { Grid, load, Router } from "gridturn";
import { example } from "./support.js";

const WALLS = Uint8Array.of(0, 1, 0, 0, 0, 1);

test("arrays may be flat, typed or nested", () => {
  const size = { rows: 2, cols: 3 };
  const forms = [
    { ...size, blocked: WALLS },
    { ...size, blocked: Uint8Array.of(9, 0, 2, 0, 0, 0, 255).subarray(1) },
    { ...size, blocked: Float32Array.from(WALLS) },
    { ...size, blocked: BigInt64Array.from(WALLS, BigInt) },
    { ...size, passable: [true, false, true, true, true, false] },
    { blocked: [[0, 1, 0], [0, 0, 1]] },
    { blocked: [[WALLS.slice(0, 3), WALLS.slice(3)]] },
    { weights: [[1, Infinity, 1], [1, 1, -9]], nodata: -9 },
    { ...size, weights: Float32Array.of(1, -9.9, 1, 1, 1, NaN), nodata: [-9.9, NaN] },
    { elevation: [[1, NaN, 1], [1, 1, NaN]] },
  ];
  for (const form of forms) {
    const { layers, rows, cols, blocked } = new Grid(form);
    assert.deepEqual([layers, rows, cols, blocked], [1, 2, 3, WALLS]);
  }
});

test("a grid gives back what it was given, and keeps no hold on it", () => {
  const parts = {
    blocked: Uint8Array.of(0, 0, 0, 1),
    weights: Float64Array.of(1, 2.5, 0, Infinity),
    elevation: Float64Array.of(-1, 2, 3, 4),
    noTurn: Uint8Array.of(0, 1, 0, 0),
    oneWay: { S: Uint8Array.of(0, 0, 1, 0) },
    fences: { E: Uint8Array.of(1, 0, 0, 0) },
    headingWeights: { S: Float64Array.of(2, 1, Infinity, 1) },
    links: [[[0, 0], [0, 1], 4]],
    oneWayLinks: [[[1, 0], [0, 1], 2]],
    starts: [[0, 1]],
    goals: [[0, 0], [1, 0]],
    cellSize: 2,
    layerHeight: 3,
    georef: { transform: [0, 2, 0, 4, 0, -2], epsg: 32618 },
  };
  const expected = structuredClone(parts);
  const grid = new Grid({ rows: 2, cols: 2, ...parts });
  parts.weights.fill(7);
  grid.blocked.fill(1);
  for (const [key, value] of Object.entries(expected)) assert.deepEqual(grid[key], value, key);
  assert.deepEqual(grid.cellSides, [2, 2]);
});

const TILED = { width: 3, height: 2, tilewidth: 8, tileheight: 8, orientation: "orthogonal", type: "map", tilesets: [] };
const tiles = (name, data) => ({ type: "tilelayer", name, width: 3, height: 2, data });
const ASC = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -1\n1 -1 1\n1 1 -1\n";
const FILES = {
  text: [".#.\n..#"],
  "text from Windows": ["\uFEFF.#.\r\n..#\r\n"],
  "UTF-16": [Buffer.from("\uFEFF.#.\r\n..#\r\n", "utf16le")],
  "a buffer": [new TextEncoder().encode(".#.\n..#").buffer],
  "a view": [new DataView(new TextEncoder().encode("xx.#.\n..#").buffer, 2)],
  "a list": ["[[0, 1, 0], [0, 0, 1]]", { format: "list" }],
  "a legend": ["title\n~T~\n~~T\nend", { legend: { "~": 5, T: "wall" }, skipLines: 1, skipFooter: 1 }],
  weights: ["1;9;1\n1;1;9", { cells: "weights", nodata: 9, separator: ";" }],
  "Moving AI": ["type octile\nheight 2\nwidth 3\nmap\n.@.\n..T\n"],
  Tiled: [JSON.stringify({ ...TILED, layers: [tiles("floor", Array(6).fill(1)), tiles("walls", [...WALLS])] }), { tileLayer: "walls" }],
  TMX: [
    `<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
      <tileset firstgid="1"><tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>
      <layer name="all" width="3" height="2"><data encoding="csv">1,2,1,1,1,2</data></layer></map>`,
    { wallProperty: "solid" },
  ],
  asc: [ASC],
};

for (const [name, given] of Object.entries(FILES)) test(`load: ${name}`, () => assert.deepEqual(load(...given).blocked, WALLS));

test("load: PNG", () => {
  const [file, grid] = [example("store.png"), load(example("store.png"))];
  assert.deepEqual([grid.cols, grid.rows], [file.readUInt32BE(16), file.readUInt32BE(20)]);
  assert.deepEqual([grid.blocked[0], grid.blocked.includes(0)], [1, true]);
});

test("load: a maze, and layers", () => {
  assert.equal(new Router(load("+--+--+\n|S |G |\n+  +  +\n|     |\n+--+--+")).route().cost, 3);
  const floors = load("S#", { layers: ["#G"], links: [[[0, 0, 0], [1, 0, 1], 7]] });
  assert.deepEqual([floors.layers, floors.goals, new Router(floors).route().cost], [2, [[1, 0, 1]], 7]);
  const split = load("x.", { layers: ["Upstairs\n.x"], legend: { x: "end" } });
  assert.deepEqual([split.starts, split.goals], [[[0, 0, 0]], [[1, 0, 1]]]);
  assert.match(split.notes.join(), /layer 1: .*Upstairs/);
});

test("with weights, nodata names no heights", () => {
  assert.deepEqual(new Grid({ weights: [[0, 1, 1]], elevation: [[5, 0, 5]], nodata: 0 }).blocked, Uint8Array.of(1, 0, 0));
  assert.deepEqual(new Grid({ elevation: [[5, 0, 5]], nodata: 0 }).blocked, Uint8Array.of(0, 1, 0));
});

test("zones are painted in order", () => {
  const point = (x, y) => ({ type: "LineString", coordinates: [[x, y], [x + 1, y]] });
  const zones = [[point(1, 2), "wall"], [JSON.stringify(point(6, 7)), 4]];
  assert.deepEqual(load(ASC, { zones }).weights, Float64Array.of(1, 4, 1, Infinity, 1, Infinity));
});

test("the formats that are left out are refused by name", () => {
  const files = { geotiff: example("hills.tif"), ros: example("store.yaml"), pgm: "P2 1 1 255 0", npy: Buffer.from("\x93NUMPY\x01\0", "latin1") };
  for (const [format, file] of Object.entries(files)) {
    assert.throws(() => load(file, { name: "site" }), new RegExp(`site: .*format ${format}.*\\.asc or PNG`));
  }
});
