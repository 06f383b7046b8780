// All that a user can change, and so all that undo restores and a link carries.

import type { Board, Cell } from "./board.ts";
import type { Heading } from "./headings.ts";
import type { Question } from "./questions.ts";

export const ROLES = { start: "start", goal: "goal", via: "waypoint", link: "link" } as const;
export type Role = keyof typeof ROLES;

export const MAX_MARKERS = 500;

/** Something to drag. A link is two markers in a row, and each has its price. */
export interface Marker extends Cell {
  readonly role: Role;
  readonly heading?: Heading | undefined;
  readonly price?: number | undefined;
}

/** Values as a flag takes them, by the flag's name. */
export type Texts = Readonly<Record<string, string>>;

export interface Doc {
  /** The scene that it began as, or the empty text. */
  readonly scene: string;
  readonly board: Board;
  readonly markers: readonly Marker[];
  readonly question: Question;
  readonly options: Texts;
  readonly preset: string;
  /** Those that override the preset. */
  readonly rules: Texts;
}

export const markersOf = (doc: Doc, role: Role): Marker[] =>
  doc.markers.filter((marker) => marker.role === role);

export const isEnd = ({ role }: Marker): boolean => role === "start" || role === "goal";

/** A marker's place among those of its role. Both ends of a link have the same. */
export function rankOf(doc: Doc, marker: Marker): number {
  const rank = markersOf(doc, marker.role).indexOf(marker);
  return marker.role === "link" ? rank >> 1 : rank;
}

export const letterOf = (rank: number): string =>
  (rank < 26 ? "" : letterOf(Math.floor(rank / 26) - 1)) + String.fromCharCode(65 + (rank % 26));

export function linksOf(doc: Doc): [Marker, Marker][] {
  const ends = markersOf(doc, "link");
  return ends.flatMap((end, at) => (at % 2 ? [] : [[end, ends[at + 1]] as [Marker, Marker]]));
}

/** The marker, and the other end of its link. */
const withTwin = (doc: Doc, marker: Marker): Marker[] =>
  linksOf(doc).find((link) => link.includes(marker)) ?? [marker];

export function withMarker(doc: Doc, at: number, change: Partial<Marker>): Doc {
  const marker = doc.markers[at];
  return { ...doc, markers: doc.markers.with(at, { ...marker, ...change }) };
}

export function withPrice(doc: Doc, at: number, price: number): Doc {
  const link = withTwin(doc, doc.markers[at]);
  return { ...doc, markers: doc.markers.map((end) => (link.includes(end) ? { ...end, price } : end)) };
}

/** Every question needs a start or a goal, so the last of each stays. */
export const isRemovable = (doc: Doc, marker: Marker): boolean =>
  !isEnd(marker) || markersOf(doc, marker.role).length > 1;

export function withoutMarker(doc: Doc, at: number): Doc {
  if (!isRemovable(doc, doc.markers[at])) return doc;
  const gone = withTwin(doc, doc.markers[at]);
  return { ...doc, markers: doc.markers.filter((marker) => !gone.includes(marker)) };
}

/** The texts with one of them set. An empty one is left out. */
export const withText = (texts: Texts, name: string, text: string): Texts =>
  Object.fromEntries(Object.entries({ ...texts, [name]: text.trim() }).filter(([, kept]) => kept));
