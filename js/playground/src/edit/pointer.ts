// The mouse, pens and fingers on the map. Markers can be dragged whichever tool is in hand.

import type { App } from "../app.ts";
import { knobOf, radiusOf } from "../draw/markers.ts";
import { distance, type Spot } from "../draw/view.ts";
import { sameCell } from "../state/board.ts";
import { isRemovable } from "../state/doc.ts";
import { carry, remove, turn, useTool } from "./tools.ts";

/** How near a pointer must come to take hold, in pixels. */
const REACH = { touch: 22, other: 12 };
/** How far the first finger of a pinch may slip before the second lands, in pixels. One that went further meant to draw. */
const SLIP = 30;

type Follow = (spot: Spot, before: Spot) => void;

interface Handle {
  readonly at: number;
  readonly spot: Spot;
  readonly isKnob: boolean;
}

export function listenForPointers(app: App, canvas: HTMLCanvasElement): void {
  const { view } = app;
  const down = new Map<number, Spot>();
  let gesture = {};
  let travelled = 0;
  let follow: Follow | undefined;

  const spotOf = ({ clientX, clientY }: MouseEvent): Spot => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };

  canvas.addEventListener("pointerdown", (event) => {
    const spot = spotOf(event);
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, spot);
    if (down.size > 1 && travelled <= SLIP) app.history.cancel(gesture);
    gesture = {};
    travelled = 0;
    follow = down.size > 1 ? undefined : (event.button === 0 && begin(app, spot, event, gesture)) || pan(app);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [spot, before] = [spotOf(event), down.get(event.pointerId)];
    if (before) {
      const other = [...down.values()].find((held) => held !== before);
      down.set(event.pointerId, spot);
      travelled += distance(spot, before);
      (other ? pinch(app, other) : (follow ?? pan(app)))(spot, before);
    } else {
      canvas.style.cursor = handleNear(app, spot, event) || app.hand.tool === "move" ? "grab" : "crosshair";
    }
    const [cursor, shown] = [event.pointerType === "touch" ? undefined : view.cellUnder(spot), app.hand.cursor];
    if (cursor && shown ? !sameCell(cursor, shown) : cursor !== shown) app.hold({ cursor });
  });

  for (const name of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(name, (event) => down.delete(event.pointerId));
  }
  canvas.addEventListener("pointerleave", () => app.hold({ cursor: undefined }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller amounts.
    view.zoom(Math.exp(-Math.max(-0.4, Math.min(0.4, pixels / (event.ctrlKey ? 100 : 500)))), spotOf(event));
    app.refresh();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}

function begin(app: App, first: Spot, event: PointerEvent, gesture: object): Follow | undefined {
  const { view } = app;
  const handle = handleNear(app, first, event);
  if (!handle) {
    const cell = view.cellUnder(first);
    if (!cell) return void app.hold({ selected: undefined });
    const drag = useTool(app, cell, gesture);
    return drag && ((spot) => drag(view.nearestCell(spot)));
  }
  const { at, isKnob } = handle;
  const marker = app.doc.markers[at];
  if (app.hand.tool === "erase" && isRemovable(app.doc, marker)) {
    remove(app, at, gesture);
    return () => {};
  }
  const centre = view.centre(marker);
  const drag = carry(app, at, gesture);
  if (isKnob) return ({ x, y }) => turn(app, at, Math.atan2(y - centre.y, x - centre.x), gesture);
  // A marker that is taken by its edge must not jump.
  return ({ x, y }) => drag(view.nearestCell({ x: x + centre.x - first.x, y: y + centre.y - first.y }));
}

function handleNear({ doc, view }: App, pointer: Spot, { pointerType }: PointerEvent): Handle | undefined {
  const reach = Math.max(radiusOf(view), pointerType === "touch" ? REACH.touch : REACH.other);
  const handles = doc.markers.flatMap((marker, at): Handle[] => {
    const knob = knobOf(view, marker);
    return [{ at, spot: view.centre(marker), isKnob: false }, ...(knob ? [{ at, spot: knob, isKnob: true }] : [])];
  });
  const away = ({ spot }: Handle): number => distance(spot, pointer);
  // Of two on one cell, the later is drawn on top.
  return handles.filter((handle) => away(handle) <= reach).toSorted((a, b) => away(a) - away(b) || b.at - a.at)[0];
}

const pan =
  (app: App): Follow =>
  (spot, before) => {
    app.view.pan(spot.x - before.x, spot.y - before.y);
    app.refresh();
  };

/** One finger moves while the other rests at `pivot`. */
const pinch =
  (app: App, pivot: Spot): Follow =>
  (spot, before) => {
    const middle = ({ x, y }: Spot): Spot => ({ x: (x + pivot.x) / 2, y: (y + pivot.y) / 2 });
    app.view.zoom((distance(spot, pivot) || 1) / (distance(before, pivot) || 1), middle(before));
    pan(app)(middle(spot), middle(before));
  };
