// What the package gives. The answers are the objects that the command's `--json` prints.

import type { Cell, Heading, Position } from "./options.js";

interface Answer {
  /** Goes up only if today's readers would misread the answer. A route within another answer has none. */
  format?: number;
}

export type Action =
  | { action: "forward" | "backward"; steps: number }
  | { action: "left" | "right"; degrees: number }
  | { action: "pitch"; degrees: number; heading: Heading }
  | { action: "link"; to: Cell };

/** In the map's coordinates. A map with none has its bottom-left corner at 0,0 and y upwards. */
export interface Pose {
  layer?: number;
  x: number;
  y: number;
  /** The way that it faces, in radians counter-clockwise from +x. */
  yaw: number;
  reverse: boolean;
}

export interface Route extends Answer {
  cost: number;
  cost_of_steps: number;
  cost_of_turns: number;
  steps: number;
  turns: number;
  /** False where `closest` stopped short. */
  reached: boolean;
  ground_length: number;
  climb?: number;
  descent?: number;
  /** In percent. */
  steepest?: number;
  from: Position;
  to: Position;
  via: Cell[];
  cells: Cell[];
  bends: Cell[];
  actions: Action[];
  poses?: Pose[];
}

export interface NoRoute extends Answer {
  cost: null;
  reason: "start-blocked" | "goal-blocked" | "unreachable" | "over-max-cost";
}

export interface Corridor extends Answer {
  /** Of the best route. */
  cost: number;
  /** In reading order. */
  cells: Cell[];
  /** Of the cheapest route through each cell. */
  costs: number[];
}

export interface Violation {
  rule: string;
  cell: Cell;
  /** The cell's place in the route. */
  index: number;
  message: string;
}

export interface Check extends Answer {
  valid: boolean;
  /** `null` where a step or a turn has no price. */
  cost: number | null;
  steps: number;
  turns: number;
  violations: Violation[];
}

export interface Matrix extends Answer {
  from: Position[];
  to: Position[];
  /** `costs[start][goal]`, with `null` for no route. */
  costs: (number | null)[][];
}

export interface Alternatives extends Answer {
  /** Of the first route. */
  cost: number;
  /** The distance by which overlap was measured. */
  apart: number;
  /** The best first. `overlap` is the share of a route's cells that lie near an earlier route. */
  routes: (Route & { overlap: number; length_by_class?: Record<string, number> })[];
}

export interface LaidNet {
  name: string;
  cost: number;
  /** Its cost with no other net. */
  alone: number;
  steps: number;
  turns: number;
  ground_length: number;
  ends: Position[];
  branches: Cell[][];
}

export interface FailedNet {
  name: string;
  reason: "end-blocked" | "unreachable" | "ends-clash" | "crowded";
  ends: Position[];
  /** Where the trouble is. */
  cells: Cell[];
  /** The names of the laid nets that are in its way. */
  rivals: string[];
}

export interface Layout extends Answer {
  cost: number;
  nets: LaidNet[];
  crossings: Cell[];
  /** The names of the nets that could not be laid. */
  failed: string[];
  failures: FailedNet[];
}

/** What a form needs to offer one rule. */
export interface RuleInfo {
  /** As an option, such as `turnCost`. */
  key: string;
  /** As a flag and in a rules file, such as `turn-cost`. */
  name: string;
  /** A word for its value, such as `PRICE`. */
  valueName: string;
  help: string;
  /** Every value that it can have, if they are a few names. */
  choices: string[];
  default: string | null;
  /** Whether it only stands in for something that a question leaves out. */
  forQueries: boolean;
}
