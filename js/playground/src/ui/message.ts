// One message for the whole page, which stays until it is dismissed or replaced.

import { button, h } from "./dom.ts";

export function say(text = ""): void {
  const dismiss = button("Dismiss", "close", () => say(), "bare quiet");
  document.getElementById("message")?.replaceChildren(...(text ? [h("p", {}, text), dismiss] : []));
}
