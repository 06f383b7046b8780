// Arrays with a value for each cell, positions and links, packed for the module.

import type { Action, Route } from "./answers.js";
import { headingCode } from "./generated/native.js";
import { enter } from "./native.js";
import type { Cell } from "./options.js";
import { isList, isRecord, isWhole, list, number, refuse, text } from "./values.js";

export interface Shape {
  readonly layers: number;
  readonly rows: number;
  readonly cols: number;
}

/** The lengths of nested arrays, going by the first item of each. A map has three at most. */
export function axes(values: unknown): number[] {
  const lengths = [];
  for (let part = values; isList(part) && lengths.length < 4; part = part[0]) lengths.push(part.length);
  return lengths;
}

/** Calls `put` with each value of a flat or nested array of the map's shape, and its place in row order. */
function walk(values: unknown, name: string, shape: Shape, put: (value: number, at: number) => void): void {
  let at = 0;
  const visit = (part: unknown, path: string, [length, ...inner]: number[]): void => {
    if (!isList(part)) refuse(path, "an array", part);
    if (part.length !== length) {
      throw new RangeError(`${path} has ${part.length} items, but a map of ${size(shape)} needs ${length}`);
    }
    for (let index = 0; index < length; index++) {
      const item = part[index];
      if (inner.length > 0) visit(item, `${path}[${index}]`, inner);
      else if (typeof item === "number") put(item, at++);
      else if (typeof item === "boolean" || typeof item === "bigint") put(Number(item), at++);
      else refuse(`${path}[${index}]`, "a number", item);
    }
  };
  const { layers, rows, cols } = shape;
  const depth = axes(values).length;
  visit(values, name, depth < 2 ? [cellCount(shape)] : depth === 2 && layers === 1 ? [rows, cols] : [layers, rows, cols]);
}

function size({ layers, rows, cols }: Shape): string {
  return (layers > 1 ? [layers, rows, cols] : [rows, cols]).join("×");
}

function cellCount({ layers, rows, cols }: Shape): number {
  return layers * rows * cols;
}

/** No more than was given, so that too short an array for a huge map is refused as too short. */
function room(values: unknown, shape: Shape): number {
  return Math.min(cellCount(shape), axes(values).reduce((product, length) => product * length, 1));
}

/** The result may be the user's own array, so it must not be changed. */
export function numbers(values: unknown, name: string, shape: Shape): Float64Array {
  if (values instanceof Float64Array && values.length === cellCount(shape)) return values;
  const result = new Float64Array(room(values, shape));
  walk(values, name, shape, (value, at) => (result[at] = value));
  return result;
}

/** Any value but 0 is true. The result may be the user's own array, so it must not be changed. */
export function mask(values: unknown, name: string, shape: Shape): Uint8Array {
  if (values instanceof Uint8Array && values.length === cellCount(shape)) return values;
  const result = new Uint8Array(room(values, shape));
  walk(values, name, shape, (value, at) => {
    if (Number.isNaN(value)) refuse(`each cell of ${name}`, "true or false", value);
    result[at] = Number(value !== 0);
  });
  return result;
}

/** The numbers of a packed position: its layer, row and column, and its heading's code. */
export const PACKED = 4;

export function isOnePosition(value: unknown): boolean {
  return isList(value) && value.length > 0 && !isList(value[0]);
}

/** Packs one position, a list of them or a mask. With `bare`, a heading is refused. */
export function positions(value: unknown, name: string, shape: Shape, bare = false): Uint32Array {
  if (isRecord(value) && "mask" in value) return masked(mask(value.mask, `${name}.mask`, shape), shape);
  return pack(isList(value) && !isOnePosition(value) ? value : [value], name, shape, bare);
}

export function cells(value: unknown, name: string, shape: Shape): Uint32Array {
  return positions(value, name, shape, true);
}

export function pack(items: ArrayLike<unknown>, name: string, shape: Shape, bare = false): Uint32Array {
  const count = shape.layers > 1 ? 3 : 2;
  const packed = new Uint32Array(items.length * PACKED);
  const wrong = (item: unknown): never => {
    const form = `[${count === 3 ? "layer, " : ""}row, col]`;
    return refuse(name, `${form} in whole numbers from 0${bare ? "" : ", and perhaps a heading"}`, item);
  };
  for (let at = 0; at < items.length; at++) {
    const item = items[at];
    if (!isList(item) || item.length > count + 1) return wrong(item);
    for (let index = 0; index < count; index++) {
      const part = item[index];
      packed[at * PACKED + 3 - count + index] = isWhole(part) ? part : wrong(item);
    }
    const heading = item[count];
    if (heading === undefined || heading === null) continue;
    packed[at * PACKED + 3] = typeof heading === "string" && !bare ? enter(() => headingCode(heading)) : wrong(item);
  }
  return packed;
}

/** The parts of an answer that grow with a route. */
export type Lists = Pick<Route, "cells" | "bends" | "actions">;

/** From two numbers for each cell of a flat map, the places of the bends among them, and each action's kind and amount. */
export function unpackRoute(path: Uint32Array, places: Uint32Array, orders: Float64Array): Lists {
  const cell = (at: number): Cell => [path[2 * at]!, path[2 * at + 1]!];
  const lists: Lists = { cells: [], bends: [], actions: [] };
  for (let at = 0; at < path.length / 2; at++) lists.cells.push(cell(at));
  for (let at = 0; at < places.length; at++) lists.bends.push(cell(places[at]!));
  for (let at = 0; at < orders.length; at += 2) lists.actions.push(action(orders[at]!, orders[at + 1]!));
  return lists;
}

function action(kind: number, amount: number): Action {
  if (kind < 2) return { action: kind === 0 ? "forward" : "backward", steps: amount | 0 };
  return { action: kind === 2 ? "left" : "right", degrees: amount };
}

function masked(chosen: Uint8Array, { rows, cols }: Shape): Uint32Array {
  const packed = new Uint32Array(PACKED * chosen.reduce((count, value) => count + Number(value !== 0), 0));
  for (let cell = 0, at = 0; cell < chosen.length; cell++) {
    if (chosen[cell] === 0) continue;
    packed[at] = cell / cols / rows;
    packed[at + 1] = Math.floor(cell / cols) % rows;
    packed[at + 2] = cell % cols;
    at += PACKED;
  }
  return packed;
}

/** The two cells of each `[a, b]` or `[a, b, cost]` in a list. */
export function linkEnds(value: unknown, name: string, shape: Shape): Uint32Array {
  const ends = list(value, name).flatMap((link) =>
    isList(link) && link.length <= 3 ? [link[0], link[1]] : refuse(`each of ${name}`, "[cell, cell, cost]", link),
  );
  return pack(ends, `each cell of ${name}`, shape, true);
}

export function links(value: unknown, name: string, shape: Shape): [ends: Uint32Array, costs: Float64Array] {
  const ends = linkEnds(value, name, shape);
  return [ends, Float64Array.from(value as unknown[][], (link) => number(link[2], "a link's cost"))];
}

export function nets(value: unknown, shape: Shape): [names: string[], ends: Uint32Array[]] {
  const all = list(value, "nets").map((net, at) => (isRecord(net) ? net : refuse(`nets[${at}]`, "{ name, ends }", net)));
  return [
    all.map((net, at) => text(net.name, `nets[${at}].name`)),
    all.map((net, at) => pack(list(net.ends, `nets[${at}].ends`), `each of nets[${at}].ends`, shape)),
  ];
}
