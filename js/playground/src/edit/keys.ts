// The keyboard. On the map it moves a cursor, which does all that a pointer can.

import type { App } from "../app.ts";
import { type Cell, contains, sameCell } from "../state/board.ts";
import { TYPING } from "../ui/field.ts";
import { carry, type Drag, remove, type Tool, TOOLS, turn, useTool } from "./tools.ts";

export const ZOOM_STEP = 1.5;

const MOVES: Record<string, [keyof Cell, number]> = {
  ArrowLeft: ["col", -1],
  ArrowRight: ["col", 1],
  ArrowUp: ["row", -1],
  ArrowDown: ["row", 1],
  PageDown: ["layer", -1],
  PageUp: ["layer", 1],
};

export function listenForKeys(app: App, canvas: HTMLCanvasElement): void {
  const { view } = app;
  /** What the cursor takes along: a marker, or a stroke while Shift is down. */
  let held: { drag: Drag | undefined; isStroke: boolean } | undefined;

  const cursor = (): Cell => {
    const { layer, row, col } = app.hand.cursor ?? app.selected ?? app.doc.markers[0];
    return { layer, row, col };
  };
  const goTo = ({ layer, row, col }: Cell): void => {
    view.reveal({ layer, row, col });
    app.hold({ cursor: { layer, row, col } });
  };
  const markerHere = (): number => {
    const { selected, hand, doc } = app;
    if (selected && sameCell(selected, cursor())) return hand.selected ?? -1;
    return doc.markers.findLastIndex((marker) => sameCell(marker, cursor()));
  };
  const pickUp = (at: number): void => {
    held = { drag: carry(app, at, {}), isStroke: false };
    goTo(app.doc.markers[at]);
  };
  const letGo = (): void => {
    held = undefined;
    app.hold({ selected: undefined });
  };

  function move([axis, by]: [keyof Cell, number], { shiftKey, altKey }: KeyboardEvent): void {
    const from = cursor();
    const strides = altKey ? [10, 1] : [1];
    const to = strides.map((stride) => ({ ...from, [axis]: from[axis] + by * stride })).find((cell) => contains(app.doc.board, cell));
    if (held?.isStroke ? !shiftKey : !app.selected) held = undefined;
    if (shiftKey) held ??= { drag: useTool(app, from, {}), isStroke: true };
    held?.drag?.(to ?? from);
    goTo(to ?? from);
  }

  function press(): void {
    if (held && !held.isStroke && app.selected) return letGo();
    held = undefined;
    if (markerHere() >= 0) return pickUp(markerHere());
    useTool(app, cursor(), {});
  }

  const erase = (): void => void (markerHere() >= 0 && remove(app, markerHere()));
  const actions: Record<string, () => void> = {
    " ": press,
    enter: press,
    escape: letGo,
    delete: erase,
    backspace: erase,
    n: () => pickUp(((app.hand.selected ?? markerHere()) + 1) % app.doc.markers.length),
    r: () => turn(app, markerHere()),
    f: () => view.fit(),
    "+": () => view.zoom(ZOOM_STEP, view.centre(cursor())),
    "=": () => actions["+"](),
    "-": () => view.zoom(1 / ZOOM_STEP, view.centre(cursor())),
  };
  for (const [at, tool] of (Object.keys(TOOLS) as Tool[]).entries()) {
    actions[(at + 1) % 10] = () => app.hold({ tool, selected: undefined });
  }

  canvas.addEventListener("keydown", (event) => {
    const [step, action] = [MOVES[event.key], actions[event.key.toLowerCase()]];
    if (event.ctrlKey || event.metaKey || !(step || action)) return;
    event.preventDefault();
    if (step) move(step, event);
    else action();
    app.refresh();
  });
  canvas.addEventListener("keyup", ({ key }) => {
    if (key === "Shift" && held?.isStroke) held = undefined;
  });
  canvas.addEventListener("pointerdown", () => (held = undefined));
  canvas.addEventListener("focus", () => {
    if (canvas.matches(":focus-visible")) goTo(cursor());
  });
}

export function listenForUndo({ history }: App): void {
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    // A box of text has an undo of its own.
    const isTyping = document.querySelector(`dialog[open], ${TYPING}`);
    if (isTyping || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) history.redo();
    else history.undo();
  });
}
