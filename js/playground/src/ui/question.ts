// The choice of a question, and its options.

import type { App } from "../app.ts";
import { withText } from "../state/doc.ts";
import { isSwitch, keyOf, type Option, type Question, QUESTIONS } from "../state/questions.ts";
import { h, radios } from "./dom.ts";
import { field, withPoint } from "./field.ts";

const NAMES = Object.keys(QUESTIONS) as Question[];

export function questionSection(app: App): HTMLElement {
  const choices = NAMES.map((value) => ({ value, content: [QUESTIONS[value].title] }));
  const tabs = radios("Question", choices, (question) => app.change({ question }));
  const help = h("p", { class: "help" });
  app.watchFor(
    () => app.doc.question,
    (question) => {
      tabs.show(question);
      help.textContent = QUESTIONS[question].help;
    },
  );
  return h("section", { id: "question" }, h("h2", {}, "Question"), tabs.element, help, ...NAMES.map((name) => optionsOf(app, name)));
}

function optionsOf(app: App, question: Question): HTMLElement {
  const fields = (isMain: boolean): HTMLElement[] =>
    QUESTIONS[question].options
      .filter((option) => Boolean(option.isMain) === isMain)
      .map((option) => optionField(app, keyOf(question, option), option));
  const element = h("div", {}, ...fields(true), h("details", {}, h("summary", {}, "Options"), ...fields(false)));
  app.watch(() => (element.hidden = app.doc.question !== question));
  return element;
}

function optionField(app: App, key: string, option: Option): HTMLElement {
  const { element, show } = field({ ...option, isSwitch: isSwitch(option) }, (text) =>
    app.change({ options: withText(app.doc.options, key, withPoint(text)) }),
  );
  app.watchFor(
    () => app.doc.options,
    (options) => show(options[key] ?? option.initial ?? ""),
  );
  return element;
}
