// The state that all parts of the page share. Each part watches it, and shows its own share.

import { Asker, type Outcome } from "./ask/asker.ts";
import type { Catalogue } from "./ask/protocol.ts";
import { Remote } from "./ask/remote.ts";
import { View } from "./draw/view.ts";
import type { Tool } from "./edit/tools.ts";
import { SCENES } from "./scenes/scenes.ts";
import { type Cell, sameShape, type Side } from "./state/board.ts";
import type { Doc, Marker } from "./state/doc.ts";
import { History } from "./state/history.ts";

/** What undo leaves alone. */
export interface Hand {
  readonly tool: Tool;
  /** How many cells across a stroke is. */
  readonly brush: number;
  readonly weight: number;
  readonly side: Side;
  /** The place of a marker in the document's list. */
  readonly selected?: number | undefined;
  readonly cursor?: Cell | undefined;
  /** When the units set off, while they travel. */
  readonly playingSince?: number | undefined;
}

const samePlace = (a: Doc, b: Doc): boolean => a.scene === b.scene && sameShape(a.board, b.board);

export class App {
  readonly history = new History(SCENES[0].doc, () => this.#follow());
  readonly asker = new Asker(new Remote(), () => this.refresh());
  readonly view = new View();
  /** A second worker for files, links and code, so that none of them waits for a search. */
  readonly clerk: Remote;
  readonly catalogue: Catalogue;
  hand: Hand = { tool: "wall", brush: 1, weight: 5, side: "E" };
  #shown = this.doc;
  readonly #watchers: (() => void)[] = [];

  constructor(clerk: Remote, catalogue: Catalogue) {
    this.clerk = clerk;
    this.catalogue = catalogue;
    this.view.fit(this.doc.board);
    this.asker.ask(this.doc);
  }

  get doc(): Doc {
    return this.history.doc;
  }

  /** The latest that fits the map. It may lag behind a drag. */
  get outcome(): Outcome | undefined {
    const { outcome } = this.asker;
    return outcome && samePlace(outcome.doc, this.doc) ? outcome : undefined;
  }

  get selected(): Marker | undefined {
    return this.doc.markers[this.hand.selected ?? -1];
  }

  change(change: Partial<Doc>, gesture?: object): void {
    const isNew = Object.entries(change).some(([key, value]) => this.doc[key as keyof Doc] !== value);
    if (isNew) this.history.change({ ...this.doc, ...change }, gesture);
  }

  hold(change: Partial<Hand>): void {
    this.hand = { ...this.hand, ...change };
    this.refresh();
  }

  /** Calls `show` now, and after every change. */
  watch(show: () => void): void {
    this.#watchers.push(show);
    show();
  }

  /** Calls `show` now, and whenever `pick` gives something else. */
  watchFor<T>(pick: () => T, show: (value: T) => void): void {
    let last: [T] | undefined;
    this.watch(() => {
      const value = pick();
      if (!last || last[0] !== value) show((last = [value])[0]);
    });
  }

  refresh(): void {
    for (const show of this.#watchers) show();
  }

  #follow(): void {
    const [before, doc] = [this.#shown, this.doc];
    this.#shown = doc;
    const hasMoved = !samePlace(before, doc);
    if (hasMoved) this.view.fit(doc.board);
    this.hand = {
      ...this.hand,
      playingSince: undefined,
      ...(hasMoved && { cursor: undefined }),
      ...((hasMoved || before.markers.length !== doc.markers.length) && { selected: undefined }),
    };
    this.asker.ask(doc);
    this.refresh();
  }
}
