// The ways to take something away: the answer as a file, the state as a link, and the question as code.

import type { App } from "../app.ts";
import { messageOf } from "../ask/protocol.ts";
import { type Language, LANGUAGES } from "../export/languages.ts";
import { linkTo } from "./address.ts";
import { button, dialog, download, h, radios, sentence } from "./dom.ts";
import { say } from "./message.ts";

/** A box that held all of a large map would take seconds to lay out. */
const MAX_SHOWN = 60_000;

/** A text that the worker makes, in a box with a button to copy it. */
class Copyable {
  readonly box: HTMLTextAreaElement;
  readonly status = h("p", { role: "status" });
  readonly copy = button("Copy", "copy", () => this.#copy(), "primary");
  #text: Promise<string> = Promise.resolve("");

  constructor(name: string, rows: number, wrap: string) {
    this.box = h("textarea", { readonly: true, rows, wrap, "aria-label": name });
  }

  get text(): Promise<string> {
    return this.#text;
  }

  async show(coming: Promise<string>): Promise<void> {
    this.#text = coming;
    this.#set("", "");
    const [text, status] = await coming.then(
      (whole) => (whole.length > MAX_SHOWN ? [`${whole.slice(0, MAX_SHOWN)}…`, "Only its beginning is shown."] : [whole, ""]),
      (error: unknown) => ["", sentence(messageOf(error))],
    );
    if (coming === this.#text) this.#set(text, status);
  }

  #set(text: string, status: string): void {
    this.box.value = text;
    // The map comes first in code, and the question is what there is to read.
    if (this.box.wrap === "off") this.box.scrollTop = this.box.scrollHeight;
    this.status.textContent = status;
    this.copy.disabled = !text;
  }

  async #copy(): Promise<void> {
    const text = await this.#text;
    try {
      await navigator.clipboard.writeText(text);
      this.status.textContent = "Copied.";
    } catch {
      this.#set(text, "The browser keeps its clipboard from this page. The text is selected for you to copy.");
      this.box.select();
    }
  }
}

export function shareButton(app: App): HTMLElement {
  const link = new Copyable("Link", 3, "soft");
  const box = dialog(
    "Share",
    h("p", { class: "help" }, "The link itself holds the map, the rules and the question. Nothing is uploaded."),
    link.box,
    h("div", { class: "row end" }, link.status, link.copy),
  );
  const open = (): void => {
    box.showModal();
    void link.show(linkTo(app, app.doc));
  };
  return button("Share", "share", open, "quiet");
}

export function codeButton(app: App): HTMLElement {
  const code = new Copyable("Code", 18, "off");
  const help = h("p", { class: "help" });
  let language: Language = "command";
  const show = (chosen: Language): void => {
    const { file } = app.doc.board;
    tabs.show((language = chosen));
    help.textContent = `${LANGUAGES[language].help} ${file ? `Run it in the folder of ${file.name}.` : "The map is in it."}`;
    void code.show(app.clerk.call("code", language, app.doc));
  };
  const choices = (Object.keys(LANGUAGES) as Language[]).map((value) => ({ value, content: [LANGUAGES[value].title] }));
  const tabs = radios("Language", choices, show);
  const save = button("Download", "save", async () => download(LANGUAGES[language].file, await code.text));
  const box = dialog("The same question as code", tabs.element, help, code.box, h("div", { class: "row end" }, code.status, save, code.copy));
  box.classList.add("broad");
  const open = (): void => {
    box.showModal();
    show(language);
  };
  return button("Code", "code", open, "primary");
}

export function saveButton(app: App, canvas: HTMLCanvasElement): HTMLElement {
  const saving = (name: string, make: () => Promise<Blob | string | null>) => async (): Promise<void> => {
    box.close();
    try {
      const content = await make();
      if (content === null) throw new Error("the browser could not make it");
      download(name, content);
    } catch (error) {
      say(`${name} was not saved: ${messageOf(error)}.`);
    }
  };
  const answer = async (): Promise<string> => {
    const { outcome, doc } = app;
    if (outcome?.doc !== doc || !outcome.answer) throw new Error("there is no answer to this question yet");
    const { json, costs, next } = outcome.answer;
    const { layers, rows, cols } = doc.board;
    return json ? `${json}\n` : app.clerk.call("json", { layers, rows, cols }, { costs, next });
  };
  const picture = (): Promise<Blob | null> => new Promise((resolve) => canvas.toBlob(resolve));
  const offer = (title: string, help: string, act: () => unknown): HTMLElement =>
    h("div", { class: "row offer" }, h("p", { class: "help" }, help), button(title, "save", act));
  const box = dialog(
    "Save the answer",
    offer("JSON", "Every cell and cost, as the command’s --json gives them.", saving("answer.json", answer)),
    offer("Picture", "The map and the answer as they are shown, in a PNG.", saving("answer.png", picture)),
  );
  return button("Save", "save", () => box.showModal(), "quiet");
}
