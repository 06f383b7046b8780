// The worker: it holds one router, and answers each request in turn.

import { Grid, Router } from "gridturn";
import type { Board } from "../state/board.ts";
import { answer } from "./answer.ts";
import { camelCase, gridOf, renamed } from "./call.ts";
import { open } from "./open.ts";
import { type Api, messageOf, type Reply, type Request } from "./protocol.ts";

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
      ready = { router: new Router(grid, renamed(setup.rules, camelCase)), board };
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
};

addEventListener("message", ({ data: [method, ...args] }: MessageEvent<Request>) => {
  let reply: Reply;
  try {
    reply = { value: Reflect.apply(api[method], api, args) };
  } catch (error) {
    reply = { error: messageOf(error) };
  }
  postMessage(reply);
});
