// The answer in figures and words, and the way to stop a search.

import type { App } from "../app.ts";
import type { Outcome } from "../ask/asker.ts";
import type { Answer } from "../ask/protocol.ts";
import { QUESTIONS } from "../state/questions.ts";
import { button, h, sentence } from "./dom.ts";
import { reworded } from "./field.ts";
import { icon } from "./icons.ts";

const NUMBER = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
});
const MAX_DIGITS = 18;
/** A search that is quicker than this shows no sign of waiting, which would only flicker. */
const PATIENCE_MS = 400;

export const written = (value: number | bigint): string => NUMBER.format(value);

type Figure = Answer["figures"][number];

function figure([label, value]: Figure): HTMLElement {
  const exact = String(value);
  const isLong = typeof value === "bigint" && exact.length > MAX_DIGITS;
  const shown = isLong
    ? [`${exact[0]}.${exact.slice(1, 4)}… × 10`, h("sup", {}, String(exact.length - 1))]
    : [typeof value === "string" ? value : written(value)];
  return h("div", {}, h("dt", {}, label), h("dd", {}, h("data", { value: exact, title: exact }, ...shown)));
}

function duration(milliseconds: number): string {
  if (milliseconds < 0.1) return "< 0.1 ms";
  return milliseconds < 1000 ? `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

function contentOf({ catalogue }: App, { doc, answer, error, stopped }: Outcome): Node[] {
  const settings = [...catalogue.rules, ...QUESTIONS[doc.question].options];
  const figures: Figure[] = answer
    ? [...answer.figures, ["time", duration(answer.milliseconds)]]
    : [["answer", stopped ? "Stopped" : "Refused"]];
  const notes = answer?.notes ?? [error ?? "the search was stopped, and the map is as you left it"];
  const isTrouble = error !== undefined || answer?.failed;
  return [
    h("dl", {}, ...figures.map(figure)),
    h(
      "div",
      { id: "notes", class: isTrouble ? "trouble" : undefined, hidden: notes.length === 0 },
      isTrouble && icon("warning"),
      h("p", {}, notes.map((note) => sentence(reworded(note, settings))).join(" ")),
    ),
  ];
}

export function answerBar(app: App): HTMLElement {
  const { asker } = app;
  const content = h("div", { id: "answer", role: "status" });
  const again = button("Search again", "reset", () => asker.ask(app.doc));
  const stop = button("Stop", "stop", () => asker.stop());
  const busy = h("div", { id: "busy", hidden: true }, h("span", { class: "spinner" }), "Searching", stop);
  let patience: ReturnType<typeof setTimeout> | undefined;
  // A drag keeps the worker busy, but that is no wait so long as answers keep coming.
  app.watchFor(
    () => asker.isBusy && (asker.outcome ?? true),
    (isWaiting) => {
      const hadFocus = document.activeElement === stop;
      clearTimeout(patience);
      if (isWaiting) patience = setTimeout(() => (busy.hidden = false), PATIENCE_MS);
      busy.hidden = true;
      again.hidden = asker.isBusy || !app.outcome?.stopped;
      if (hadFocus) again.focus();
    },
  );
  app.watchFor(
    () => app.outcome,
    (outcome) => content.replaceChildren(...(outcome ? contentOf(app, outcome) : [])),
  );
  app.watch(() => (content.ariaBusy = String(asker.isBusy)));
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !document.querySelector("dialog[open]")) asker.stop();
  });
  return h("section", { id: "answerbar", "aria-label": "Answer" }, content, again, busy);
}
