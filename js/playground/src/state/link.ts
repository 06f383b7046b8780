// A document as the text after the # of a link: JSON, deflated, in Base64.
// A link comes from a stranger, so each part of it is checked before any is used.

import { type Board, checkShape, contains, FENCE, ONE_WAY } from "./board.ts";
import { type Doc, isEnd, type Marker, MAX_MARKERS, ROLES, type Texts } from "./doc.ts";
import { isHeading } from "./headings.ts";
import { isQuestion, keyOf, QUESTIONS } from "./questions.ts";

const VERSION = "v1=";
const MAX_LENGTH = 1_000_000;
const MAX_UNPACKED = 40_000_000;
export const MAX_TEXT = 2000;

/** The names that the library knows. No other may reach a command that the user copies. */
export interface Known {
  readonly rules: readonly string[];
  readonly presets: readonly string[];
}

export async function encode(doc: Doc): Promise<string> {
  const json = JSON.stringify({ ...doc, board: { ...doc.board, file: undefined } }, (_, value: unknown) =>
    value instanceof Float64Array || value instanceof Uint8Array ? Array.from(value) : value,
  );
  const tooLarge = new Error("the map is too large for a link; Code can download it with the question");
  if (json.length > MAX_UNPACKED) throw tooLarge;
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  if ((bytes.length * 4) / 3 + 8 > MAX_LENGTH) throw tooLarge;
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return VERSION + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function decode(text: string, known: Known): Promise<Doc> {
  if (text.length > MAX_LENGTH) throw new Error("it is longer than any link that this page makes");
  if (/^v\d+=/.test(text) && !text.startsWith(VERSION)) {
    throw new Error("it was made by a later version of this page");
  }
  if (!text.startsWith(VERSION)) throw new Error("it names no scene and holds no map");
  const doc = record(await unpack(text.slice(VERSION.length)), "content");
  const { scene, question, preset } = doc;
  check(typeof scene === "string", "scene");
  check(isQuestion(question), "question");
  check(typeof preset === "string" && ["", ...known.presets].includes(preset), "preset");
  const board = readBoard(doc.board);
  const optionKeys = Object.entries(QUESTIONS).flatMap(([name, { options }]) =>
    options.map((option) => keyOf(name, option)),
  );
  return {
    scene,
    question,
    preset,
    board,
    markers: readMarkers(doc.markers, board),
    rules: readTexts(doc.rules, known.rules, "rule"),
    options: readTexts(doc.options, optionKeys, "option"),
  };
}

async function unpack(base64: string): Promise<unknown> {
  let size = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      size += chunk.length;
      if (size > MAX_UNPACKED) stream.error();
      else stream.enqueue(chunk);
    },
  });
  try {
    const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
    return await new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(meter)).json();
  } catch (cause) {
    const why = size > MAX_UNPACKED ? "it unpacks to more than this page can hold" : "it is cut short or damaged";
    throw new Error(why, { cause });
  }
}

function check(holds: boolean, part: string): asserts holds {
  if (!holds) throw new Error(`it has no valid ${part}`);
}

function record(value: unknown, part: string): Record<string, unknown> {
  check(typeof value === "object" && value !== null, part);
  return value as Record<string, unknown>;
}

const isNumber = (value: unknown): value is number => Number.isFinite(value);
const isAmount = (value: unknown): value is number => isNumber(value) && value >= 0;
const isWhole = (value: unknown, least: number, most: number): boolean =>
  isNumber(value) && Number.isInteger(value) && value >= least && value <= most;

function readBoard(value: unknown): Board {
  const { layers, rows, cols, cells, heights, fences, cellSize } = record(value, "map");
  check(isNumber(layers) && isNumber(rows) && isNumber(cols), "size");
  checkShape({ layers, rows, cols });
  check(isAmount(cellSize) && cellSize > 0, "cell size");
  const list = (items: unknown, part: string, fits: (item: unknown) => boolean): Float64Array => {
    check(Array.isArray(items) && items.length === layers * rows * cols && items.every(fits), part);
    // JSON has null where a height is NaN.
    return Float64Array.from(items as (number | null)[], (item) => item ?? NaN);
  };
  const isFence = (item: unknown): boolean => isWhole(item, 0, FENCE.E | FENCE.S);
  return {
    layers,
    rows,
    cols,
    cellSize,
    cells: list(cells, "cells", (item) => isAmount(item) || isWhole(item, ONE_WAY.N, -1)),
    heights: heights ? list(heights, "heights", (item) => item === null || isNumber(item)) : undefined,
    fences: fences ? Uint8Array.from(list(fences, "fences", isFence)) : undefined,
  };
}

function readMarkers(value: unknown, board: Board): Marker[] {
  check(Array.isArray(value) && value.length <= MAX_MARKERS, "list of ends");
  const markers = value.map((item): Marker => {
    const { role, layer, row, col, heading, price } = record(item, "end");
    check(typeof role === "string" && Object.hasOwn(ROLES, role), "kind of end");
    check(isNumber(layer) && isNumber(row) && isNumber(col) && contains(board, { layer, row, col }), "position");
    const marker = { role: role as Marker["role"], layer, row, col };
    if (role === "link") {
      check(isAmount(price), "price for a link");
      return { ...marker, price };
    }
    check(heading === undefined || (isHeading(heading) && isEnd(marker)), "heading");
    return { ...marker, heading };
  });
  const count = (role: string): number => markers.filter((marker) => marker.role === role).length;
  check(count("start") > 0 && count("goal") > 0 && count("link") % 2 === 0, "list of ends");
  return markers;
}

function readTexts(value: unknown, names: readonly string[], part: string): Texts {
  const texts = record(value, `${part}s`);
  for (const [name, text] of Object.entries(texts)) {
    if (!names.includes(name)) throw new Error(`it has the unknown ${part} “${name.slice(0, 40)}”`);
    check(typeof text === "string" && text.length <= MAX_TEXT && !/\p{Cc}/u.test(text), `value for ${name}`);
  }
  return texts as Texts;
}
