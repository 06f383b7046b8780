// The document, with undo and redo.

import type { Doc } from "./doc.ts";

const MAX_STEPS = 200;
const MAX_BYTES = 400e6;

export class History {
  #past: Doc[] = [];
  #future: Doc[] = [];
  #doc: Doc;
  #gesture: object | undefined;
  /** What there was to redo before the gesture began. */
  #displaced: Doc[] = [];
  readonly #onChange: () => void;

  constructor(doc: Doc, onChange: () => void) {
    this.#doc = doc;
    this.#onChange = onChange;
  }

  get doc(): Doc {
    return this.#doc;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Changes in a row that name the same `gesture`, such as one drag, are undone as one. */
  change(doc: Doc, gesture?: object): void {
    if (doc === this.#doc) return;
    if (!gesture || gesture !== this.#gesture) {
      this.#past.push(this.#doc);
      this.#forgetOldest();
      this.#displaced = gesture ? this.#future : [];
    }
    this.#future = [];
    this.#show(doc, gesture);
  }

  /** Takes back whatever this gesture has done, as if it had never begun. */
  cancel(gesture: object): void {
    if (gesture !== this.#gesture) return;
    this.#future = this.#displaced;
    this.#step(this.#past, []);
  }

  undo(): void {
    this.#step(this.#past, this.#future);
  }

  redo(): void {
    this.#step(this.#future, this.#past);
  }

  forget(): void {
    [this.#past, this.#future] = [[], []];
  }

  #step(from: Doc[], to: Doc[]): void {
    const doc = from.pop();
    if (!doc) return;
    to.push(this.#doc);
    this.#show(doc);
  }

  #show(doc: Doc, gesture?: object): void {
    this.#doc = doc;
    this.#gesture = gesture;
    this.#onChange();
  }

  #forgetOldest(): void {
    const bytes = (): number => {
      const arrays = new Set(this.#past.flatMap(({ board }) => [board.cells, board.heights]));
      return [...arrays].reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
    };
    while (this.#past.length > MAX_STEPS || bytes() > MAX_BYTES) this.#past.shift();
  }
}
