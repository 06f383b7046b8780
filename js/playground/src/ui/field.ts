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

/** Selects the box that is being typed in. */
export const TYPING = "input:is([type=text], [type=number]):focus";

let fields = 0;

export const titleOf = (name: string): string => capitalised(name.replaceAll("-", " "));

/** A message of the library's, with these settings named as the page names them and not as JavaScript does. */
export const reworded = (message: string, settings: readonly { name: string }[]): string =>
  message.replaceAll(/\b[a-z]+[A-Z]\w+/g, (key) => settings.find(({ name }) => camelCase(name) === key)?.name.replaceAll("-", " ") ?? key);

/** A lone number with a decimal comma gets a point. `1,000` could mean either, so it is left to be refused. */
export const withPoint = (text: string): string => text.replace(/^(?![1-9]\d{0,2},\d{3}%?$)(\d*),(\d+%?)$/, "$1.$2");

/** A box hands over its text when it loses the focus. A press acts before that, and a finger's may not move the focus at all. */
export function commitBeforePresses(): void {
  const commit = ({ target }: PointerEvent): void => {
    const box = document.querySelector<HTMLElement>(TYPING);
    if (box !== target) box?.blur();
  };
  addEventListener("pointerdown", commit, { capture: true });
}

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
