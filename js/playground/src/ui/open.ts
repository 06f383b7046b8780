// A map of the user's own: from a file, from pasted text, or empty. The file never leaves the browser.

import type { App } from "../app.ts";
import { messageOf, type Opened } from "../ask/protocol.ts";
import { cellAt, type Cell, emptyBoard, WALL } from "../state/board.ts";
import { type Marker, MAX_MARKERS, type Role, type Texts, withText } from "../state/doc.ts";
import { button, dialog, h, labelled, sentence } from "./dom.ts";
import { type Description, field, reworded } from "./field.ts";
import { icon } from "./icons.ts";
import { say } from "./message.ts";

const MAX_BYTES = 200e6;
const INVITATION = "Choose a file, or drop one anywhere";

const FLAGS: Description[] = [
  { name: "cells", choices: ["", "classes", "weights", "elevation"], help: "What numbers and grey levels mean. The classes are 0 open, 1 wall and 2 no turn" },
  { name: "legend", help: "The meaning of symbols or values, such as 0=wall,1=open or ~=5" },
  { name: "format", choices: ["", "text", "list", "maze", "movingai", "tiled", "asc", "png"], help: "Read it as this, whatever it looks like" },
  { name: "nodata", help: "A number that stands for a wall" },
  { name: "skip-lines", help: "How many lines of a text come before the map" },
  { name: "skip-footer", help: "How many come after it" },
  { name: "separator", choices: ["", "none", "space", "comma", "semicolon", "tab", "bar"], help: "What stands between the cells of a text" },
  { name: "tile-layer", help: "The layer of a Tiled map" },
  { name: "wall-property", help: "Only the tiles with this property are walls" },
];

export function openButton(app: App): HTMLElement {
  let flags: Texts = {};
  let file: File | undefined;
  const picker = h("input", { type: "file", "aria-label": "Map file" });
  const chosen = h("strong", {}, INVITATION);
  const pasted = h("textarea", { rows: 4, wrap: "off", spellcheck: "false", placeholder: "S..#....\n.#.#.##.\n.#...#.G" });
  const trouble = h("p", { class: "trouble", role: "alert" });
  const sizes = Object.entries({ Rows: 24, Columns: 40, Layers: 1 }).map(([name, value]) => {
    const box = h("input", { type: "number", min: 1, value });
    return { box, label: labelled(name, box) };
  });
  const fields = FLAGS.map((flag) => field({ ...flag, hint: "auto" }, (text) => (flags = withText(flags, flag.name, text))));

  async function attempt(open: () => Opened | Promise<Opened>): Promise<void> {
    trouble.textContent = "";
    box.ariaBusy = "true";
    try {
      adopt(app, await open());
      box.close();
    } catch (error) {
      trouble.textContent = sentence(`the map was not opened: ${reworded(messageOf(error), FLAGS)}`);
      if (!box.open) box.showModal();
      trouble.scrollIntoView({ block: "nearest" });
    }
    box.ariaBusy = "false";
  }

  async function read(): Promise<Opened> {
    if (!file && !pasted.value.trim()) throw new Error("choose a file or paste a map first");
    const source = file ?? new File([pasted.value], "the text");
    if (source.size > MAX_BYTES) throw new Error(`${source.name} is larger than the ${MAX_BYTES / 1e6} MB that this page reads`);
    const opened = await app.clerk.call("open", source.name, await source.arrayBuffer(), flags);
    // The flags stay from one file to the next, perhaps out of sight.
    const used = Object.entries(flags).map(([name, text]) => `${name.replaceAll("-", " ")}: ${text}`);
    const notes = [...(used.length > 0 ? [`it was read with ${used.join("; ")}`] : []), ...opened.notes];
    return { ...opened, notes, board: file ? opened.board : { ...opened.board, file: undefined } };
  }

  function choose(files: FileList | null | undefined): void {
    if (!files?.length) return;
    file = files[0];
    chosen.textContent = file.name;
    // Otherwise the same file could not be chosen again once it is mended.
    picker.value = pasted.value = "";
    void attempt(read);
  }

  function blank(): Opened {
    const [rows, cols, layers] = sizes.map((size) => Number(size.box.value));
    return { board: emptyBoard({ layers, rows, cols }), starts: [], goals: [], notes: [] };
  }

  const box = dialog(
    "Open a map",
    h("label", { class: "drop" }, picker, icon("open"), chosen, "Text, Moving AI, Tiled, ESRI ASCII or PNG. It stays on your device."),
    h("label", { class: "stacked" }, "Or paste one", pasted),
    h("details", {}, h("summary", {}, "How to read it"), ...fields.map(({ element }) => element)),
    trouble,
    h("div", { class: "row end" }, h("span", { class: "spinner" }), button("Open map", undefined, () => attempt(read), "primary")),
    h("div", { class: "row apart" }, ...sizes.map(({ label }) => label), button("New empty map", undefined, () => attempt(blank))),
  );
  picker.addEventListener("change", () => choose(picker.files));
  pasted.addEventListener("input", () => {
    file = undefined;
    chosen.textContent = INVITATION;
  });
  for (const name of ["dragover", "drop"] as const) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (name === "drop") choose(event.dataTransfer.files);
    });
  }
  return button("Open", "open", () => box.showModal(), "quiet");
}

function adopt(app: App, { board, starts, goals, notes }: Opened): void {
  const isOpen = (value: number): boolean => value !== WALL;
  const most = MAX_MARKERS / 2;
  const ends = (role: Role, cells: Cell[], otherwise: number): Marker[] =>
    (cells.length > 0 ? cells.slice(0, most) : [cellAt(board, Math.max(0, otherwise))]).map((cell) => ({ ...cell, role }));
  const markers = [...ends("start", starts, board.cells.findIndex(isOpen)), ...ends("goal", goals, board.cells.findLastIndex(isOpen))];
  // A scene's rules suit that scene alone, but the user's own go on to their next map.
  app.change({ board, markers, scene: "", ...(app.doc.scene !== "" && { question: "route", options: {}, preset: "", rules: {} }) });
  app.view.fit();
  app.refresh();
  const isCut = Math.max(starts.length, goals.length) > most;
  const remarks = [...notes, ...(isCut ? [`only the first ${most} starts and goals are used`] : [])];
  say(remarks.length > 0 ? `The map is open: ${reworded(remarks.join("; "), FLAGS)}.` : "");
}
