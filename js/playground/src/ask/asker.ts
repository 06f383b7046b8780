// Keeps an answer to the latest document. One search runs at a time, and documents in between are skipped.

import type { Doc } from "../state/doc.ts";
import { type Heading, isHeading } from "../state/headings.ts";
import { callOf, type Setup, setupOf } from "./call.ts";
import { type Answer, messageOf } from "./protocol.ts";
import { type Remote, Stopped } from "./remote.ts";

/** A search that is out of date may finish within this time, as a new worker takes a while to start. */
const PATIENCE_MS = 1500;

export interface Outcome {
  readonly doc: Doc;
  readonly answer?: Answer;
  readonly error?: string;
  readonly stopped?: boolean;
}

const sameSetup = (a: Setup, b: Setup): boolean =>
  a.board === b.board && JSON.stringify([a.links, a.rules]) === JSON.stringify([b.links, b.rules]);

export class Asker {
  /** The last that came back, which may be for an earlier document. */
  outcome: Outcome | undefined;
  /** Those that an end may face under the rules. */
  headings: Heading[] = [];
  isBusy = false;
  #wanted: Doc | undefined;
  #prepared: Setup | undefined;
  #impatience: ReturnType<typeof setTimeout> | undefined;
  readonly #remote: Remote;
  readonly #onChange: () => void;

  constructor(remote: Remote, onChange: () => void) {
    this.#remote = remote;
    this.#onChange = onChange;
  }

  ask(doc: Doc): void {
    this.#wanted = doc;
    if (this.isBusy) this.#impatience ??= setTimeout(() => this.#remote.stop(), PATIENCE_MS);
    else void this.#work();
  }

  stop(): void {
    if (!this.isBusy) return;
    if (this.#wanted) this.outcome = { doc: this.#wanted, stopped: true };
    this.#wanted = undefined;
    this.#remote.stop();
  }

  async #work(): Promise<void> {
    this.isBusy = true;
    for (let doc = this.#wanted; doc; doc = this.#wanted) {
      this.#onChange();
      try {
        this.outcome = { doc, answer: await this.#answer(doc) };
      } catch (error) {
        if (!(error instanceof Stopped)) this.outcome = { doc, error: messageOf(error) };
        else if (doc === this.#wanted) continue;
      } finally {
        clearTimeout(this.#impatience);
        this.#impatience = undefined;
      }
      if (doc === this.#wanted) this.#wanted = undefined;
    }
    this.isBusy = false;
    this.#onChange();
  }

  async #answer(doc: Doc): Promise<Answer> {
    const setup = setupOf(doc);
    if (!this.#remote.isRunning || !this.#prepared || !sameSetup(setup, this.#prepared)) {
      this.#prepared = undefined;
      this.headings = (await this.#remote.call("prepare", setup)).filter(isHeading);
      this.#prepared = setup;
    }
    return this.#remote.call("answer", callOf(doc));
  }
}
