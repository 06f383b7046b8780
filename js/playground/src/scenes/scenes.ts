// The scenes to start from.

import type { Doc, Marker, Role } from "../state/doc.ts";
import type { Heading } from "../state/headings.ts";
import * as maps from "./maps.ts";

export interface Scene {
  readonly title: string;
  readonly story: string;
  /** Something to try first. */
  readonly dare: string;
  /** The rules whose controls come first. */
  readonly featured: readonly string[];
  readonly doc: Doc;
}

type Setup = Pick<Doc, "board" | "markers" | "question"> & Partial<Doc>;

const doc = (scene: string, setup: Setup): Doc => ({ scene, options: {}, preset: "", rules: {}, ...setup });

const marker =
  (role: Role) =>
  (row: number, col: number, heading?: Heading): Marker => ({ role, layer: 0, row, col, heading });
const [start, goal] = [marker("start"), marker("goal")];

const stairs = (row: number, col: number, price: number): Marker[] =>
  [0, 1].map((layer) => ({ role: "link", layer, row, col, price }));

export const SCENES: readonly Scene[] = [
  {
    title: "Racetrack",
    story: "Each step of track costs 100 and each corner 500, so the cheapest track is not the shortest.",
    dare: "Drag S or G, draw a wall across the track, or slide the turn cost to 0.",
    featured: ["turn-cost", "headings", "step-cost", "max-turn"],
    doc: doc("racetrack", {
      board: maps.racetrack,
      markers: [start(0, 0), goal(14, 24)],
      question: "route",
      preset: "racetrack",
    }),
  },
  {
    title: "Pipe",
    story: "A pipe is pushed east, south-east or south, and bends by 45° at most. How many ways lead across?",
    dare: "Draw one wall and watch the count fall, or let the pipe bend by 90°.",
    featured: ["max-turn", "headings", "corners"],
    doc: doc("pipe", {
      board: maps.room,
      markers: [start(0, 1, "E"), goal(8, 13)],
      question: "count",
      options: { "count.cheapest": "false" },
      preset: "pipe",
    }),
  },
  {
    title: "Pedestrian zone",
    story: "Cars drive east or south, and may not turn at a crossing marked +. How many ways lead through town?",
    dare: "Paint more crossings with No turn, or allow no straight run above 3 steps.",
    featured: ["max-run", "min-run", "headings"],
    doc: doc("pedestrian", {
      board: maps.city,
      markers: [start(0, 0), goal(8, 14)],
      question: "count",
      options: { "count.cheapest": "false" },
      preset: "pedestrian",
    }),
  },
  {
    title: "Game level",
    story: "One search gives every cell an arrow to the castle, and any number of units follow. Woods cost 3, the ford 8.",
    dare: "Press Play, then wall up a bridge or drag G.",
    featured: ["headings", "corners", "size", "clearance"],
    doc: doc("game", {
      board: maps.level,
      markers: [
        ...[1, 6, 4, 2, 2, 11, 9, 1, 8, 11, 14, 3, 15, 10, 18, 2, 21, 8, 1, 21, 21, 19, 3, 35, 18, 37].flatMap(
          (row, at, all) => (at % 2 ? [] : [start(row, all[at + 1])]),
        ),
        goal(11, 32),
      ],
      question: "flow",
      preset: "octile",
    }),
  },
  {
    title: "Forklift",
    story: "A forklift of 1.2 by 0.7 m must fit between the racks, turn no tighter than 1 m, and back into its dock.",
    dare: "Press Play. Then widen the turn radius, or drag the arrow of G to turn it.",
    featured: ["turn-radius", "body", "reverse-cost", "switch-cost", "standoff"],
    doc: doc("forklift", {
      board: maps.store,
      markers: [start(7, 8, "S"), goal(53, 87, "N")],
      question: "route",
      rules: {
        headings: "16",
        body: "1.2x0.7",
        "turn-radius": "1",
        standoff: "1",
        "reverse-cost": "2",
        "switch-cost": "5",
      },
    }),
  },
  {
    title: "Mountain road",
    story: "A road may climb by 10% at most, in gentle bends with 100\u00a0m between them. Its cost is in metres.",
    dare: "Slide the max grade up and watch the road straighten, or drag G to the other hill.",
    featured: ["max-grade", "turn-cost", "max-turn", "min-run", "min-run-distance"],
    doc: doc("mountain", {
      board: maps.mountain,
      markers: [start(66, 30), goal(12, 84)],
      question: "route",
      rules: {
        headings: "16",
        measure: "ground",
        "max-grade": "10",
        "max-turn": "45",
        "min-run-distance": "100",
        "turn-cost": "100",
      },
    }),
  },
  {
    title: "Two floors",
    story: "Stairs cost 4 and the lift 9. Which is the quickest way from upstairs to either exit?",
    dare: "Drag S from room to room, or ask for the Flow to see every way out.",
    featured: ["headings", "turn-cost", "corners"],
    doc: doc("floors", {
      board: maps.floors,
      markers: [{ ...start(2, 8), layer: 1 }, goal(5, 0), goal(11, 17), ...stairs(9, 3, 4), ...stairs(2, 15, 9)],
      question: "route",
      preset: "octile",
    }),
  },
  {
    title: "Board of wires",
    story: "Six wires join their pins on a board with two sides, and none touches another. A via costs 4.",
    dare: "Drag a pin, and the other wires make room.",
    featured: ["turn-cost", "lengths", "headings"],
    doc: doc("wires", {
      board: maps.circuit,
      markers: [
        [start(4, 3), goal(14, 7)],
        [start(4, 6), goal(14, 11)],
        [start(4, 9), goal(14, 3)],
        [start(4, 11), goal(8, 13)],
        [start(9, 1), goal(10, 13)],
        [start(1, 5), goal(17, 9)],
      ].flat(),
      question: "layout",
      rules: { headings: "10", "turn-cost": "1", lengths: "U=4,D=4" },
    }),
  },
];

export const sceneOf = (name: string): Scene | undefined => SCENES.find(({ doc }) => doc.scene === name);
