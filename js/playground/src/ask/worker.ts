// The worker: it holds one router, and answers each request in turn.

import { Grid, Router } from "gridturn";
import { command } from "../export/command.ts";
import { javascript } from "../export/javascript.ts";
import { fieldJson } from "../export/json.ts";
import { python } from "../export/python.ts";
import type { Board } from "../state/board.ts";
import { decode, encode } from "../state/link.ts";
import { answer } from "./answer.ts";
import { callOf, camelCase, gridOf, renamed, setupOf } from "./call.ts";
import { open } from "./open.ts";
import { type Api, plainly, type Reply, type Request } from "./protocol.ts";

/** A browser may end a tab that takes much more, and the drawing with it. */
const MAX_MEMORY = 1.5e9;

let ready: { router: Router; board: Board } | undefined;

const api: Api = {
  catalogue: () => ({
    rules: Router.ruleInfo().filter((rule) => !rule.forQueries),
    presets: Object.fromEntries(Router.presets().map((name) => [name, Router.preset(name)])),
  }),

  prepare(setup) {
    ready?.router.free();
    ready = undefined;
    const { board } = setup;
    const { layers, rows, cols, cells } = board;
    const where = (value: number): Uint8Array => new Uint8Array(cells.length).map((_, at) => +(cells[at] === value));
    const parts = gridOf<unknown>(setup, { where, table: (values) => values });
    const grid = new Grid({ layers, rows, cols, ...renamed(parts, camelCase) });
    try {
      ready = { router: new Router(grid, { ...renamed(setup.rules, camelCase), maxMemory: MAX_MEMORY }), board };
    } finally {
      grid.free();
    }
    return ready.router.headings;
  },

  answer(call) {
    if (!ready) throw new Error("there is no map to search");
    return answer(ready.router, ready.board, call);
  },

  open,
  encode,
  decode: (fragment) => decode(fragment, { rules: api.catalogue().rules.map(({ name }) => name), presets: Router.presets() }),
  code: (language, doc) => ({ command, python, javascript })[language](setupOf(doc), callOf(doc)),
  json: fieldJson,
};

async function replyTo([method, ...args]: Request): Promise<Reply> {
  try {
    return { value: await Reflect.apply(api[method], api, args) };
  } catch (error) {
    return { error: plainly(error) };
  }
}

let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(async () => postMessage(await replyTo(data)));
});
