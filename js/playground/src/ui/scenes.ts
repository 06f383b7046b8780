// The gallery of scenes, and the words above the map.

import type { App } from "../app.ts";
import { Asker } from "../ask/asker.ts";
import { drawThumbnail } from "../draw/picture.ts";
import { type Scene, sceneOf, SCENES } from "../scenes/scenes.ts";
import { h, setText } from "./dom.ts";
import { say } from "./message.ts";

export function sceneButtons(app: App): HTMLElement[] {
  const thumbnails = SCENES.map(() => h("canvas", { width: 280, height: 120, "aria-hidden": "true" }));
  for (const [at, { doc }] of SCENES.entries()) drawThumbnail(thumbnails[at], { doc });
  // Each gets its answer in turn, from the worker that has nothing to do yet.
  const asker: Asker = new Asker(app.clerk, () => {
    const { outcome, isBusy } = asker;
    if (isBusy || !outcome) return;
    const at = SCENES.findIndex(({ doc }) => doc === outcome.doc);
    drawThumbnail(thumbnails[at], outcome);
    if (at + 1 < SCENES.length) asker.ask(SCENES[at + 1].doc);
  });
  asker.ask(SCENES[0].doc);
  return SCENES.map((scene, at) => sceneButton(app, scene, thumbnails[at]));
}

function sceneButton(app: App, { title, doc }: Scene, thumbnail: HTMLElement): HTMLElement {
  const element = h("button", { type: "button" }, thumbnail, h("span", {}, title));
  element.addEventListener("click", () => {
    app.history.change(doc);
    app.view.fit();
    app.refresh();
    say();
  });
  app.watchFor(
    () => app.doc.scene === doc.scene,
    (isCurrent) => {
      element.ariaCurrent = String(isCurrent);
      if (isCurrent) requestAnimationFrame(() => element.scrollIntoView({ block: "nearest", inline: "nearest" }));
    },
  );
  return element;
}

export function story(app: App): HTMLElement[] {
  const [title, text, dare] = [h("h2"), h("span"), h("span")];
  app.watch(() => {
    const { layers, rows, cols } = app.doc.board;
    const scene = sceneOf(app.doc.scene);
    const size = `${layers > 1 ? `${layers} layers of ` : ""}${rows} rows by ${cols} columns.`;
    setText(title, scene?.title ?? app.doc.board.file?.name ?? "Your map");
    setText(text, scene?.story ?? size);
    setText(dare, scene?.dare ?? "Drag S and G into place and try the rules. Code then gives the same question to take away.");
  });
  return [title, h("p", {}, text, " ", h("span", { id: "dare" }, h("b", {}, "Try this: "), dare))];
}
