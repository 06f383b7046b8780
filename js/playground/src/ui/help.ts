// How to work the map, and what its signs mean.

import { button, dialog, h } from "./dom.ts";

const SECTIONS: Record<string, [string, string][]> = {
  "Mouse and touch": [
    ["Drag on the map", "Draws with the tool in hand"],
    ["Drag a marker", "Moves it. Click it to choose its heading or price, or to remove it"],
    ["Drag an end’s arrow", "Turns it"],
    ["Wheel, or pinch", "Zooms. The right button or two fingers pan"],
  ],
  "Keyboard, on the map": [
    ["Arrows", "Move the cursor: by ten with Alt, and drawing with Shift"],
    ["Page Up, Page Down", "Change its layer"],
    ["Space", "Uses the tool, or picks up and puts down a marker"],
    ["N, R, Delete", "Pick up the next marker, turn it, remove it"],
    ["1 to 9, 0", "Choose a tool"],
    ["+, −, F", "Zoom in, zoom out, show the whole map"],
    ["Ctrl+Z, Ctrl+Y", "Undo and redo, even a change of scene"],
    ["Esc", "Stops a search"],
  ],
  Signs: [
    ["S, G, ◆", "A start, a goal and a waypoint. A faint one has no part in this question"],
    ["■ a", "One end of a link, such as stairs or a teleporter"],
    ["▲ ▼", "The route goes to the layer above or below"],
    ["Dashes", "Steps backward, or one of several routes"],
    ["×", "A cell with no route"],
  ],
};

export function helpButton(): HTMLElement {
  const sections = Object.entries(SECTIONS).flatMap(([title, lines]) => [
    h("h3", {}, title),
    h("dl", { class: "keys" }, ...lines.flatMap(([what, effect]) => [h("dt", {}, what), h("dd", {}, effect)])),
  ]);
  const box = dialog("Help", ...sections);
  return button("Help", "help", () => box.showModal(), "bare quiet");
}
