// A worker as an object to call. A search holds its thread, so the only way to stop one is to end the worker.

import type { Api, Reply } from "./protocol.ts";

export class Stopped extends Error {}

export class Remote {
  #worker: Worker | undefined;
  /** A worker answers in the order that it was asked. */
  #waiting: { resolve: (value: never) => void; reject: (error: Error) => void }[] = [];

  /** Whether the worker still has what earlier calls gave it. */
  get isRunning(): boolean {
    return this.#worker !== undefined;
  }

  call<M extends keyof Api>(method: M, ...args: Parameters<Api[M]>): Promise<Awaited<ReturnType<Api[M]>>> {
    const worker = (this.#worker ??= this.#start());
    return new Promise((resolve, reject) => {
      worker.postMessage([method, ...args], []);
      this.#waiting.push({ resolve, reject });
    });
  }

  stop(why: Error = new Stopped()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(why);
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.#worker) return;
      const caller = this.#waiting.shift();
      if ("error" in data) caller?.reject(new Error(data.error));
      else caller?.resolve(data.value as never);
    });
    worker.addEventListener("error", (event) => {
      this.stop(new Error(`the router could not run: ${event.message || "its script did not load"}`));
    });
    return worker;
  }
}
