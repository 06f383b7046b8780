// The canvas, which is painted at most once a frame.

import type { App } from "../app.ts";
import { drawPicture } from "../draw/picture.ts";
import { listenForKeys } from "../edit/keys.ts";
import { listenForPointers } from "../edit/pointer.ts";
import { isBrush } from "../edit/tools.ts";
import { h } from "./dom.ts";

const PLAY_MS = 6000;

export function mapCanvas(app: App): HTMLCanvasElement {
  const { view } = app;
  const canvas = h("canvas", {
    id: "map",
    tabindex: 0,
    role: "application",
    "aria-label": "The map. Arrows move the cursor, Space uses the tool or picks up a marker, and N takes the next marker.",
  });
  let frame = 0;

  function paint(): void {
    frame = 0;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const { doc, outcome, selected, hand } = app;
    const played = hand.playingSince === undefined ? undefined : (performance.now() - hand.playingSince) / PLAY_MS;
    const cursor = hand.cursor && { cell: hand.cursor, size: isBrush(hand.tool) ? hand.brush : 1 };
    pen.setTransform(canvas.width / view.width, 0, 0, canvas.height / view.height, 0, 0);
    if (!drawPicture(pen, view, { doc, outcome, selected, cursor, played })) schedule();
    if (played === undefined) return;
    // The units rest a moment where they arrive.
    if (played > 1.1) app.hold({ playingSince: undefined });
    else schedule();
  }

  function schedule(): void {
    frame ||= requestAnimationFrame(paint);
  }

  new ResizeObserver(([{ contentRect }]) => {
    const { width, height } = contentRect;
    if (!width || !height) return;
    view.resize(width, height);
    [canvas.width, canvas.height] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    cancelAnimationFrame(frame);
    paint();
  }).observe(canvas);
  app.watch(schedule);
  listenForPointers(app, canvas);
  listenForKeys(app, canvas);
  return canvas;
}
