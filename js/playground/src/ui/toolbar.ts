// The bars above and below the map: the tools, their settings, the chosen marker and the view.

import type { App } from "../app.ts";
import { textOf } from "../draw/markers.ts";
import { tracksOf } from "../draw/picture.ts";
import { ZOOM_STEP } from "../edit/keys.ts";
import { isBrush, remove, type Tool, TOOLS } from "../edit/tools.ts";
import { flowOf, indexOf, nameOf, NO_TURN, OPEN, type Side, SIDES, WALL } from "../state/board.ts";
import { isEnd, isRemovable, ROLES, withMarker, withPrice } from "../state/doc.ts";
import { isHeading } from "../state/headings.ts";
import { written } from "./answer.ts";
import { button, capitalised, h, labelled, optionsOf, radios, select, setText } from "./dom.ts";
import { icon } from "./icons.ts";

const BRUSHES = ["1", "3", "5", "11", "31"];

export function toolbar(app: App): HTMLElement {
  const { history } = app;
  const choices = (Object.keys(TOOLS) as Tool[]).map((value, at) => ({
    value,
    content: [icon(value), TOOLS[value].title],
    title: `${TOOLS[value].help} (${(at + 1) % 10})`,
  }));
  const tools = radios("Tool", choices, (tool) => app.hold({ tool, selected: undefined }));
  const undo = button("Undo", "undo", () => history.undo(), "bare quiet");
  const redo = button("Redo", "redo", () => history.redo(), "bare quiet");
  app.watch(() => {
    tools.show(app.hand.tool);
    // Unlike `disabled`, this lets a button keep the focus.
    undo.ariaDisabled = String(!history.canUndo);
    redo.ariaDisabled = String(!history.canRedo);
  });
  return h("div", { id: "toolbar" }, tools.element, undo, redo);
}

export function mapBar(app: App): HTMLElement {
  const { view } = app;
  const viewing = (act: () => void) => (): void => {
    act();
    app.refresh();
  };
  const readout = h("p", { id: "readout" });
  app.watch(() => {
    readout.ariaLive = document.querySelector("#map:focus-visible") ? "polite" : "off";
    setText(readout, underCursor(app) ?? (app.selected ? "" : TOOLS[app.hand.tool].help));
  });
  return h(
    "div",
    { id: "mapbar" },
    toolSettings(app),
    markerSettings(app),
    readout,
    h(
      "div",
      { id: "viewing" },
      playButton(app),
      button("Zoom out", "minus", viewing(() => view.zoom(1 / ZOOM_STEP)), "bare quiet zoom"),
      button("Zoom in", "plus", viewing(() => view.zoom(ZOOM_STEP)), "bare quiet zoom"),
      button("Show the whole map", "fit", viewing(() => view.fit()), "bare quiet"),
    ),
  );
}

/** A box for a number of 0 or more. Anything else is refused, and the box goes back to `current`. */
function amountBox(app: App, current: () => number | undefined, take: (amount: number) => void): HTMLInputElement {
  const box = h("input", { type: "number", min: 0, step: "any", required: true });
  const show = (): void => void (box.value = String(current() ?? ""));
  box.addEventListener("change", () => (box.validity.valid ? take(box.valueAsNumber) : show()));
  app.watchFor(current, show);
  return box;
}

function toolSettings(app: App): HTMLElement {
  const brush = labelled("Brush", select(BRUSHES, (size) => app.hold({ brush: Number(size) })));
  const weight = labelled("Weight", amountBox(app, () => app.hand.weight, (amount) => app.hold({ weight: amount })));
  const side = labelled("Toward", select(SIDES, (name) => app.hold({ side: name as Side })));
  const element = h("div", { class: "settings" }, brush, weight, side);
  app.watch(() => {
    const { tool } = app.hand;
    element.hidden = app.selected !== undefined || !isBrush(tool);
    weight.hidden = tool !== "weight";
    side.hidden = tool !== "oneWay";
  });
  return element;
}

function markerSettings(app: App): HTMLElement {
  const at = (): number => app.hand.selected ?? 0;
  const name = h("strong");
  const headings = select([], (heading) =>
    app.change(withMarker(app.doc, at(), { heading: isHeading(heading) ? heading : undefined })),
  );
  const facing = labelled("Faces", headings);
  const reprice = (amount: number): void => app.selected && app.change(withPrice(app.doc, at(), amount));
  const price = labelled("Price", amountBox(app, () => app.selected?.price, reprice));
  const bin = button("Remove", "remove", () => remove(app, at()), "bare quiet");
  const element = h("div", { class: "settings", id: "marker" }, name, facing, price, bin);
  app.watchFor(
    () => [...new Set(["", ...app.asker.headings, app.selected?.heading ?? ""])].join(),
    (names) => headings.replaceChildren(...optionsOf(names.split(","), "any way")),
  );
  app.watch(() => {
    const { selected, doc } = app;
    element.hidden = !selected;
    if (!selected) return;
    setText(name, `${capitalised(ROLES[selected.role])} ${nameOf(doc.board, selected)}`);
    headings.value = selected.heading ?? "";
    facing.hidden = !isEnd(selected);
    price.hidden = selected.role !== "link";
    bin.hidden = !isRemovable(doc, selected);
  });
  return element;
}

function playButton(app: App): HTMLElement {
  const isPlaying = (): boolean => app.hand.playingSince !== undefined;
  const play = button("Play", "play", () => app.hold({ playingSince: isPlaying() ? undefined : performance.now() }), "play");
  app.watch(() => {
    play.ariaPressed = String(isPlaying());
    play.disabled = !app.outcome || tracksOf(app.outcome).length === 0;
  });
  return play;
}

/** All that the picture shows of the cell, in words. */
function underCursor({ doc, hand: { cursor }, outcome }: App): string | undefined {
  if (!cursor) return undefined;
  const { board } = doc;
  const index = indexOf(board, cursor);
  const [value, height, cost] = [board.cells[index], board.heights?.[index], outcome?.answer?.costs?.[index]];
  const kinds: Record<number, string> = { [WALL]: "wall", [OPEN]: "open", [NO_TURN]: "no turn" };
  const markers = doc.markers.filter((marker) => indexOf(board, marker) === index);
  return [
    nameOf(board, cursor),
    kinds[value] ?? (value < 0 ? `one way ${flowOf(value)}` : `weight ${written(value)}`),
    ...markers.map((marker) => `${ROLES[marker.role]} ${textOf(doc, marker)}`.replace(/^(start S|goal G)$/, ROLES[marker.role])),
    ...(height !== undefined && !Number.isNaN(height) ? [`height ${written(height)}`] : []),
    ...(cost !== undefined && cost < Infinity ? [`cost ${written(cost)}`] : []),
  ].join(" · ");
}
