// The address holds the document, so that it outlasts a reload and is a link to share. Where it does not, leaving asks first.

import type { App } from "../app.ts";
import { messageOf } from "../ask/protocol.ts";
import { sceneOf } from "../scenes/scenes.ts";
import type { Doc } from "../state/doc.ts";
import { say } from "./message.ts";

const PAUSE_MS = 400;
/** A larger map is packed only when the user asks for a link. */
const MAX_CELLS = 300_000;

const addressWith = (fragment: string): string => `${location.href.split("#")[0]}${fragment && "#"}${fragment}`;
const isScene = (doc: Doc): boolean => sceneOf(doc.scene)?.doc === doc;

export const linkTo = async ({ clerk }: App, doc: Doc): Promise<string> =>
  addressWith(isScene(doc) ? doc.scene : await clerk.call("encode", doc));

export async function followAddress(app: App): Promise<void> {
  let kept: Doc | undefined;
  let pause: ReturnType<typeof setTimeout> | undefined;

  async function read(): Promise<void> {
    clearTimeout(pause);
    const fragment = location.hash.slice(1);
    if (!fragment) return;
    try {
      app.history.change(sceneOf(fragment)?.doc ?? (await app.clerk.call("decode", fragment)));
      say();
    } catch (error) {
      say(`This link cannot be opened: ${messageOf(error)}.`);
    }
  }

  async function write(): Promise<void> {
    const { doc } = app;
    const link = doc.board.cells.length > MAX_CELLS ? undefined : await linkTo(app, doc).catch(() => undefined);
    if (doc !== app.doc) return;
    history.replaceState(null, "", link ?? addressWith(""));
    kept = link ? doc : undefined;
  }

  await read();
  app.history.forget();
  kept = app.doc;
  app.watchFor(
    () => app.doc,
    (doc) => {
      clearTimeout(pause);
      if (doc !== kept || app.history.canUndo || app.history.canRedo) pause = setTimeout(write, PAUSE_MS);
    },
  );
  addEventListener("hashchange", () => read().then(write));
  addEventListener("beforeunload", (event) => {
    if (app.doc !== kept && !isScene(app.doc)) event.preventDefault();
  });
}
