// Elements from code. Strings go in as text and never as markup, so whatever a user or a file says stays text.

import { icon, type IconName } from "./icons.ts";

type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** A button of the class `bare` shows its picture alone. */
export function button(title: string, picture: IconName | undefined, act: () => unknown, classes = ""): HTMLButtonElement {
  const element = h("button", { type: "button", class: classes, title }, picture && icon(picture), h("span", {}, title));
  element.addEventListener("click", act);
  return element;
}

export interface Choice<T> {
  readonly value: T;
  readonly content: Child[];
  readonly title?: string;
}

/** Radio buttons that look like buttons, and so come with the arrow keys. */
export function radios<T extends string>(
  name: string,
  choices: Choice<T>[],
  choose: (value: T) => void,
): { element: HTMLElement; show: (value: T) => void } {
  const inputs = choices.map(({ value }) => h("input", { type: "radio", name, value }));
  const labels = choices.map(({ value, content, title }, at) => {
    inputs[at].addEventListener("click", () => choose(value));
    return h("label", { title }, inputs[at], ...content);
  });
  return {
    element: h("div", { class: "radios", role: "radiogroup", "aria-label": name }, ...labels),
    show: (value) => inputs.forEach((input) => (input.checked = input.value === value)),
  };
}

/** `blank` is the name of the empty value. */
export const optionsOf = (values: readonly string[], blank = ""): HTMLOptionElement[] =>
  values.map((value) => h("option", { value }, value || blank));

export function select(values: readonly string[], choose: (value: string) => void, blank = ""): HTMLSelectElement {
  const element = h("select", {}, ...optionsOf(values, blank));
  element.addEventListener("change", () => choose(element.value));
  return element;
}

export const labelled = (text: string, control: HTMLElement): HTMLLabelElement =>
  h("label", { class: "labelled" }, h("span", {}, text), control);

export function dialog(title: string, ...content: Child[]): HTMLDialogElement {
  const close = button("Close", "close", () => element.close(), "bare quiet");
  const element = h("dialog", { "aria-label": title, closedby: "any" }, h("h2", {}, title, close), ...content);
  document.body.append(element);
  return element;
}

export function download(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Leaves a text that has not changed alone, or a screen reader would say it again. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A message of the library's, which has no capital and no full stop. */
export const sentence = (text: string): string => capitalised(text) + (/[.?!]$/.test(text) ? "" : ".");
