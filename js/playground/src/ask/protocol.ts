// What the page and its worker say to each other. Only the worker loads the library.

import type { RuleInfo } from "gridturn";
import type { Language } from "../export/languages.ts";
import type { Board, Cell, Shape } from "../state/board.ts";
import type { Doc, Texts } from "../state/doc.ts";
import type { Call, Setup } from "./call.ts";

export interface Catalogue {
  readonly rules: RuleInfo[];
  /** The rules of each preset, by their `key`. */
  readonly presets: Record<string, Texts>;
}

/** A place along a route. Its row and column have fractions on an arc. */
export interface Point extends Cell {
  /** In radians, clockwise from east. */
  readonly facing?: number;
  readonly reverse?: boolean;
}

export interface Track {
  readonly points: Point[];
  readonly bends?: Cell[];
  /** Its place in a list of routes, which chooses its colour and dashes. */
  readonly rank?: number;
  /** Written once, along it. */
  readonly label?: string;
  /** Written wherever it comes onto another layer. */
  readonly name?: string;
}

export interface Answer {
  /** The first is the one that the copied code prints. */
  readonly figures: [label: string, value: number | bigint | string][];
  readonly notes: string[];
  /** Whether there is no route, or not all that was asked for. */
  readonly failed?: boolean;
  readonly tracks: Track[];
  /** For each cell, with infinity where it has none. */
  readonly costs?: Float64Array;
  /** For each cell the index of the next, or -1. */
  readonly next?: Int32Array;
  /** What `--json` prints, unless that is just `costs` or `next`. As an object it could take the page seconds to receive. */
  readonly json?: string | undefined;
  readonly milliseconds: number;
}

export interface Opened {
  readonly board: Board;
  readonly starts: Cell[];
  readonly goals: Cell[];
  readonly notes: string[];
}

export interface Api {
  catalogue(): Catalogue;
  /** Builds the router that `answer` asks, and gives its headings. */
  prepare(setup: Setup): string[];
  answer(call: Call): Answer;
  open(name: string, bytes: ArrayBuffer, flags: Texts): Opened;
  encode(doc: Doc): Promise<string>;
  decode(fragment: string): Promise<Doc>;
  code(language: Language, doc: Doc): string;
  json(shape: Shape, values: Pick<Answer, "costs" | "next">): string;
}

export type Request = { [M in keyof Api]: [M, ...Parameters<Api[M]>] }[keyof Api];
export type Reply = { value: unknown } | { error: string };

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** An error of the library's, without its advice on memory, which only a program can follow. */
export const plainly = (error: unknown): string =>
  messageOf(error).replace(/ \(maxMemory[^)]*\)|; free\(\) gives back.*/, "; the command and the packages can take more");
