// The whole picture, from the ground up.

import type { Outcome } from "../ask/asker.ts";
import type { Answer, Track } from "../ask/protocol.ts";
import type { Cell } from "../state/board.ts";
import type { Doc, Marker } from "../state/doc.ts";
import { Bitmap, type Colouring, ground, memo, relief, shading } from "./bitmaps.ts";
import { drawContours, drawField, drawFlow, drawGrid, drawOutline, drawOutOfReach, drawSigns } from "./cells.ts";
import { drawMarkers, drawUnitsAtEnds } from "./markers.ts";
import { COLOURS } from "./palette.ts";
import { type Pen, setFont, stroke } from "./pen.ts";
import { drawBends, drawGhosts, drawLabels, drawTrack, drawTravellers, trailsOf, unitOf, widthOf } from "./tracks.ts";
import { View } from "./view.ts";

export interface Picture {
  readonly doc: Doc;
  /** While a search runs, this is for an earlier document on a board of the same shape. */
  readonly outcome?: Outcome | undefined;
  readonly selected?: Marker | undefined;
  /** The cells that the tool would act on: the middle one, and how many across. */
  readonly cursor?: { cell: Cell; size: number } | undefined;
  /** How far the units have travelled, from 0 to 1. */
  readonly played?: number | undefined;
}

const reliefOf = memo(relief);
const groundOf = memo(ground);
const shadingOf = memo(shading);
const trails = memo(trailsOf);
const BITMAPS = { relief: new Bitmap(), ground: new Bitmap(), shading: new Bitmap() };

export const tracksOf = ({ doc, answer }: Outcome): Track[] =>
  answer?.next ? trails(doc, answer.next) : (answer?.tracks ?? []);

/** Tells whether the picture is finished. A large map takes several frames. */
export function drawPicture(pen: Pen, view: View, { doc, outcome, selected, cursor, played }: Picture): boolean {
  const { board } = doc;
  const answer = outcome?.answer;
  let isFinished = true;
  const lay = (bitmap: Bitmap, colouring: Colouring, isSmooth?: boolean): void => {
    spread(pen, view, bitmap.update(board, colouring), isSmooth);
    if (bitmap.isStale) isFinished = false;
  };
  pen.fillStyle = COLOURS.desk;
  pen.fillRect(0, 0, view.width, view.height);
  drawFrames(pen, view);
  if (board.heights) {
    lay(BITMAPS.relief, reliefOf(board.heights, board.rows, board.cols), true);
    if (!answer?.costs) drawContours(pen, view, board.heights, "#6b5a3540");
  }
  lay(BITMAPS.ground, groundOf(board));
  if (outcome && (answer?.costs || answer?.next)) {
    pen.globalAlpha = 0.85;
    lay(BITMAPS.shading, shadingOf(board, answer, outcome.doc.question === "corridor"));
    pen.globalAlpha = 1;
  }
  if (!board.heights) drawGrid(pen, view);
  drawSigns(pen, view, board, !["field", "flow"].includes(doc.question));
  if (outcome && answer) drawAnswer(pen, view, outcome, answer);
  if (cursor) drawCursor(pen, view, cursor);
  drawMarkers(pen, view, doc, selected);
  if (outcome && played !== undefined) drawTravellers(pen, view, tracksOf(outcome), played, unitOf(outcome.doc));
  return isFinished;
}

/** The ground and the routes alone, filling a small canvas. */
export function drawThumbnail(canvas: HTMLCanvasElement, outcome: Outcome): void {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const { board } = outcome.doc;
  const view = new View();
  view.resize(canvas.width, canvas.height);
  view.fit(board);
  view.zoom(canvas.width / (view.corner(board.layers - 1).x + board.cols * view.scale - view.corner(0).x));
  pen.fillStyle = COLOURS.desk;
  pen.fillRect(0, 0, view.width, view.height);
  if (board.heights) spread(pen, view, new Bitmap().update(board, relief(board.heights, board.rows, board.cols)), true);
  spread(pen, view, new Bitmap().update(board, ground(board)));
  for (const track of tracksOf(outcome)) drawTrack(pen, view, { ...track, name: "" }, { width: 4 });
}

function drawAnswer(pen: Pen, view: View, outcome: Outcome, answer: Answer): void {
  const { doc } = outcome;
  const { question } = doc;
  const { costs, next } = answer;
  if (question === "field" || question === "flow") drawOutOfReach(pen, view, doc.board, answer);
  if (costs) (question === "field" ? drawField : drawOutline)(pen, view, costs);
  if (next) drawFlow(pen, view, next);

  const tracks = tracksOf(outcome);
  const unit = unitOf(doc);
  if (answer.failed) drawUnitsAtEnds(pen, view, doc);
  const isList = question === "count" || question === "alternatives";
  const width = widthOf(view) * (tracks.length > 1 && question !== "layout" ? 0.7 : 1);
  const spacing = isList ? Math.min(width * 1.5, view.scale / (tracks.length + 1)) : 0;
  for (const [at, track] of [...tracks.entries()].toReversed()) {
    if (unit && question === "route") drawGhosts(pen, view, unit, track);
    drawTrack(pen, view, track, { width, isDashed: isList, shift: (at - (tracks.length - 1) / 2) * spacing });
    if (question === "route" && !doc.rules["turn-radius"]) drawBends(pen, view, track);
  }
  drawLabels(pen, view, tracks);
}

function drawFrames(pen: Pen, view: View): void {
  const { layers, rows, cols } = view.shape;
  for (let layer = 0; layer < layers; layer++) {
    const { x, y } = view.corner(layer);
    pen.fillStyle = "#c5cbd6";
    pen.fillRect(x - 1, y - 1, cols * view.scale + 2, rows * view.scale + 2);
    setFont(pen, 12, COLOURS.grey, 600);
    pen.textAlign = "left";
    if (layers > 1) pen.fillText(`Layer ${layer}`, x, y - 9);
  }
}

function spread(pen: Pen, view: View, { canvas }: Bitmap, isSmooth = view.scale < 1.5): void {
  const { layers, rows, cols } = view.shape;
  pen.imageSmoothingEnabled = isSmooth;
  for (let layer = 0; layer < layers; layer++) {
    const { x, y } = view.corner(layer);
    pen.drawImage(canvas, 0, layer * rows, cols, rows, x, y, cols * view.scale, rows * view.scale);
  }
}

function drawCursor(pen: Pen, view: View, { cell, size }: { cell: Cell; size: number }): void {
  const { x, y } = view.centre(cell);
  const side = Math.max(6, size * view.scale);
  const square = new Path2D();
  square.rect(x - side / 2, y - side / 2, side, side);
  stroke(pen, square, "white", 4);
  stroke(pen, square, COLOURS.ink, 2);
}
