// A control for each rule that the library declares. A new rule shows here with no change to this page.

import type { RuleInfo } from "gridturn";
import type { App } from "../app.ts";
import { camelCase } from "../ask/call.ts";
import { sceneOf } from "../scenes/scenes.ts";
import { withText } from "../state/doc.ts";
import { button, h, labelled, radios, select } from "./dom.ts";
import { field, titleOf, withPoint } from "./field.ts";

/** Those that show on a map that is no scene. */
const FEATURED = ["headings", "turn-cost", "max-turn", "corners", "min-run", "clearance", "size"];
const HEADING_SETS = ["4", "8", "16", "6", "10"];
/** Those in which a comma stands between two numbers. */
const PAIRS = new Set(["size", "body"]);

type Range = [least: number, most: number, step: number];

export function rulesSection(app: App): HTMLElement {
  const { rules, presets } = app.catalogue;
  const preset = select(["", ...Object.keys(presets)], (name) => app.change({ preset: name, rules: {} }), "none");
  const rows = new Map(rules.map((rule) => [rule.name, ruleRow(app, rule)]));
  const list = h("div");
  let showsAll = false;
  const toggle = (): void => {
    showsAll = !showsAll;
    app.refresh();
  };
  const more = h("button", { type: "button", class: "wide" });
  more.addEventListener("click", toggle);
  const featured = (): readonly string[] => sceneOf(app.doc.scene)?.featured ?? FEATURED;
  app.watchFor(featured, () => (showsAll = false));
  app.watchFor(
    () => (showsAll ? undefined : featured()),
    (first = []) => {
      const names = new Set([...first, ...rows.keys()]);
      list.replaceChildren(...[...names].flatMap((name) => rows.get(name) ?? []));
      more.textContent = showsAll ? "Show fewer rules" : `Show all ${rules.length} rules`;
    },
  );
  app.watch(() => {
    preset.value = app.doc.preset;
    for (const { name, default: plain } of rules) {
      const row = rows.get(name);
      const matters = featured().includes(name) || name in app.doc.rules || valueOf(app, name) !== (plain ?? "");
      if (row) row.hidden = !(showsAll || matters || row.contains(document.activeElement));
    }
  });
  return h("section", { id: "rules" }, h("div", { class: "heading" }, h("h2", {}, "Rules"), labelled("Preset", preset)), list, more);
}

/** What a rule is unless the user says otherwise. */
const inherited = ({ catalogue: { rules, presets }, doc }: App, name: string): string =>
  presets[doc.preset]?.[camelCase(name)] ?? rules.find((rule) => rule.name === name)?.default ?? "";

const valueOf = (app: App, name: string): string => app.doc.rules[name] ?? inherited(app, name);

function ruleRow(app: App, rule: RuleInfo): HTMLElement {
  const { name } = rule;
  const take = (text: string, gesture?: object): void =>
    app.change({ rules: withText(app.doc.rules, name, text === inherited(app, name) ? "" : text) }, gesture);
  const { element, control, show } = field({ ...rule, hint: "none" }, (text) => take(PAIRS.has(name) ? text : withPoint(text)));
  const reset = button(`Reset ${titleOf(name).toLowerCase()}`, "reset", () => {
    control.focus();
    take("");
  }, "bare quiet reset");
  control.before(reset);
  if (name === "headings") control.after(headingSets(app, take));
  else if (rangeOf(app, rule)) control.after(slider(app, rule, take));
  app.watchFor(
    () => app.doc,
    ({ rules }) => {
      show(valueOf(app, name));
      reset.hidden = !(name in rules);
    },
  );
  return element;
}

function headingSets(app: App, take: (text: string) => void): HTMLElement {
  const sets = radios("Usual headings", HEADING_SETS.map((value) => ({ value, content: [value] })), take);
  app.watch(() => {
    sets.show(valueOf(app, "headings"));
    for (const label of [...sets.element.querySelectorAll("label")].slice(-2)) label.hidden = app.doc.board.layers === 1;
  });
  return sets.element;
}

/** The values that are worth a slider on this map. The box beside it takes any other. */
function rangeOf(app: App, { name, valueName }: RuleInfo): Range | undefined {
  const { cellSize } = app.doc.board;
  const step = (Number(valueOf(app, "step-cost")) || 1) * (valueOf(app, "measure") === "ground" ? cellSize : 1);
  const upTo = (most: number): Range => [0, most, 10 ** Math.floor(Math.log10(most / 10))];
  const ranges: Record<string, Range> = {
    PRICE: upTo(10 * step),
    DISTANCE: upTo(10 * cellSize),
    FACTOR: upTo(5),
    CELLS: name === "size" ? [1, 5, 1] : [0, 5, 0.5],
    DEGREES: [0, 180, 15],
    STEPS: [1, 12, 1],
    PERCENT: [2, 30, 1],
  };
  return ranges[valueName];
}

function slider(app: App, rule: RuleInfo, take: (text: string, gesture: object) => void): HTMLElement {
  const input = h("input", { type: "range", "aria-label": `${titleOf(rule.name)} slider` });
  let gesture = {};
  input.addEventListener("input", () => take(input.value, gesture));
  input.addEventListener("change", () => (gesture = {}));
  app.watchFor(
    () => app.doc,
    () => {
      [input.min, input.max, input.step] = (rangeOf(app, rule) ?? []).map(String);
      const value = Number(valueOf(app, rule.name) || NaN);
      input.value = Number.isNaN(value) ? (rule.name.startsWith("max") ? input.max : input.min) : String(value);
      input.classList.toggle("unset", Number.isNaN(value));
    },
  );
  return input;
}
