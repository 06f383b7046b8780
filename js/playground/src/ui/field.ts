// One setting: its name, a control, and a line of help.

import { camelCase } from "../ask/call.ts";
import { MAX_TEXT } from "../state/link.ts";
import { capitalised, h, optionsOf } from "./dom.ts";

export interface Description {
  readonly name: string;
  readonly help: string;
  readonly choices?: readonly string[] | undefined;
  readonly hint?: string | undefined;
  readonly isSwitch?: boolean;
}

export interface Field {
  readonly element: HTMLElement;
  readonly control: HTMLInputElement | HTMLSelectElement;
  show(text: string): void;
}

let fields = 0;

export const titleOf = (name: string): string => capitalised(name.replaceAll("-", " "));

/** A message of the library's, with these settings named as the page names them and not as JavaScript does. */
export const reworded = (message: string, settings: readonly { name: string }[]): string =>
  message.replaceAll(/\b[a-z]+[A-Z]\w+/g, (key) => settings.find(({ name }) => camelCase(name) === key)?.name.replaceAll("-", " ") ?? key);

export function field({ name, help, choices = [], hint, isSwitch }: Description, take: (text: string) => void): Field {
  const id = `field-${fields++}`;
  const shared = { id, name, "aria-describedby": `${id}-help` };
  const box = { maxlength: MAX_TEXT, placeholder: hint, autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  const input = h("input", { ...shared, ...(isSwitch ? { type: "checkbox" } : { type: "text", ...box }) });
  const control = choices.length > 0 ? h("select", shared, ...optionsOf(choices, hint)) : input;
  control.addEventListener("change", () => take(isSwitch ? String(input.checked) : control.value.replaceAll(/\s+/g, " ").trim()));
  return {
    element: h("div", { class: "field" }, h("label", { for: id }, titleOf(name)), control, h("p", { id: `${id}-help` }, help)),
    control,
    show(text) {
      if (isSwitch) input.checked = text === "true";
      else control.value = text;
    },
  };
}
