// A document in the library's terms. The worker and the copied code both start from these, so they agree.

import { type Board, type Cell, FENCE, hasWeights, NO_TURN, ONE_WAY, SIDES, WALL } from "../state/board.ts";
import { type Doc, letterOf, linksOf, type Marker, markersOf, type Role, type Texts } from "../state/doc.ts";
import { isSwitch, keyOf, type Question, QUESTIONS } from "../state/questions.ts";

export type Position = (number | string)[];
export type Value = number | string | boolean;
/** By the names of their flags. */
export type Settings = Record<string, Value>;

/** What a router is built from. */
export interface Setup {
  readonly board: Board;
  readonly links: [number[], number[], number][];
  readonly rules: Settings;
}

/** What it is asked. */
export interface Call {
  readonly question: Question;
  readonly from: Position[];
  readonly to: Position[];
  readonly via: number[][];
  readonly options: Settings;
}

export const camelCase = (name: string): string =>
  name.replaceAll(/-(.)/g, (_, letter: string) => letter.toUpperCase());

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const typed = (text: string, most = Number.MAX_VALUE): Value =>
  NUMBER.test(text) && Math.abs(Number(text)) <= most ? Number(text) : text;

/** A rule can also be given as text, which keeps every digit of a large modulus. */
const settingsOf = (texts: Texts): Settings =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, typed(text, Number.MAX_SAFE_INTEGER)]));

const listOf = (board: Board, { layer, row, col }: Cell): number[] =>
  board.layers > 1 ? [layer, row, col] : [row, col];

export function setupOf(doc: Doc): Setup {
  const { board, preset } = doc;
  return {
    board,
    links: linksOf(doc).map(([a, b]) => [listOf(board, a), listOf(board, b), a.price ?? 0]),
    rules: settingsOf({ ...(preset && { preset }), ...doc.rules }),
  };
}

function optionsOf(doc: Doc): Settings {
  const options: Settings = {};
  for (const option of QUESTIONS[doc.question].options) {
    const text = doc.options[keyOf(doc.question, option)] ?? option.initial;
    if (text === undefined || text === option.choices?.[0]) continue;
    if (!isSwitch(option)) options[option.name] = typed(text);
    else if (text === "true") options[option.name] = true;
  }
  return options;
}

/** The markers that the question takes notice of. */
export function markersInUse(doc: Doc): Marker[] {
  const { outward } = optionsOf(doc);
  const pairs = Math.min(markersOf(doc, "start").length, markersOf(doc, "goal").length);
  const all = Infinity;
  const [start, goal, via] = {
    route: [all, all, all],
    corridor: [all, all, all],
    // The starts of these two are the places to read the answer from.
    field: [all, outward ? 0 : all, 0],
    flow: [all, all, 0],
    count: [1, 1, 0],
    alternatives: [1, 1, all],
    layout: [pairs, pairs, 0],
  }[doc.question];
  const most: Record<Role, number> = { start, goal, via, link: all };
  return doc.markers.filter((marker) => most[marker.role]-- > 0);
}

export function callOf(doc: Doc): Call {
  const { board, question } = doc;
  const { outward, ...options } = optionsOf(doc);
  const inUse = (role: Role): Marker[] => markersInUse(doc).filter((marker) => marker.role === role);
  const ends = (role: Role): Position[] =>
    inUse(role).map((end) => [...listOf(board, end), ...(end.heading ? [end.heading] : [])]);
  const goalsAlone = question === "flow" || (question === "field" && !outward);
  const via = inUse("via").map((cell) => listOf(board, cell));
  return { question, from: goalsAlone ? [] : ends("start"), to: ends("goal"), via, options };
}

export const netsOf = ({ from, to }: Call): { name: string; ends: Position[] }[] =>
  from.map((start, rank) => ({ name: letterOf(rank), ends: [start, to[rank]] }));

/** The arguments of the method that has the question's name, in Python and in JavaScript. */
export function argumentsOf(call: Call): { inOrder: unknown[]; named: Record<string, unknown> } {
  const { question, from, to, via, options } = call;
  const bare = (ends: Position[]): Position | Position[] => (ends.length === 1 ? ends[0] : ends);
  if (question === "layout") return { inOrder: [netsOf(call)], named: options };
  if (question === "field" || question === "flow") {
    return { inOrder: [], named: { ...(to.length > 0 ? { to: bare(to) } : { start: bare(from) }), ...options } };
  }
  return { inOrder: [bare(from), bare(to)], named: { ...(via.length > 0 && { via }), ...options } };
}

/** How to hand over a part of the map: as arrays for the worker, or as source code. */
export interface Spelling<T> {
  /** A mask of the cells that hold this value. */
  where(value: number): T;
  table(values: Float64Array | Uint8Array): T;
}

/** The keywords of `Grid`, by the names of their flags. */
export function gridOf<T>({ board, links }: Setup, spell: Spelling<T>): Record<string, unknown> {
  const { cells, heights, fences, cellSize } = board;
  const flows = SIDES.filter((side) => cells.includes(ONE_WAY[side]));
  const fenced = (bit: number): T | undefined => fences && spell.table(fences.map((bits) => (bits & bit ? 1 : 0)));
  return {
    blocked: spell.where(WALL),
    ...(hasWeights(board) && { weights: spell.table(cells.map((value) => (value < 0 ? 1 : value))) }),
    ...(cells.includes(NO_TURN) && { "no-turn": spell.where(NO_TURN) }),
    ...(flows.length > 0 && {
      "one-way": Object.fromEntries(flows.map((side) => [side, spell.where(ONE_WAY[side])])),
    }),
    ...(fences && { fences: { E: fenced(FENCE.E), S: fenced(FENCE.S) } }),
    ...(heights && { elevation: spell.table(heights) }),
    ...(links.length > 0 && { links }),
    ...(cellSize !== 1 && { "cell-size": cellSize }),
  };
}

export const renamed = (values: object, rename: (name: string) => string): Record<string, unknown> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [rename(name), value]));
