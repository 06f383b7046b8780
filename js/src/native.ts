// The WebAssembly module, and the one way into it.
//
// The module lies compressed inside the package's script and starts at once. To fetch it would need a
// top-level await, under which a worker misses its first messages and some bundlers give up.

import { decompress } from "fzstd";

import { packed } from "./generated/module.js";
import { initSync } from "./generated/native.js";

function fromBase64(text: string): Uint8Array {
  const symbols = atob(text);
  const bytes = new Uint8Array(symbols.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = symbols.charCodeAt(at);
  return bytes;
}

initSync({ module: decompress(fromBase64(packed)) });

let isBusy = false;

/** Calls into the module, which cannot be entered twice and must never show the user a trap. */
export function enter<T>(work: () => T): T {
  if (isBusy) throw new Error("gridturn cannot be called from inside a progress callback");
  isBusy = true;
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    // Large allocations are tried first and a panic throws its own error, so a small one has failed.
    const message = "not enough memory: WebAssembly's is full; free() gives back what a grid or a router holds";
    throw new Error(message, { cause });
  } finally {
    isBusy = false;
  }
}

/** Something in the module's memory. The garbage collector frees it, unless `free` has. */
export class Handle<T extends { free(): void }> {
  #value: T | undefined;
  readonly #name: string;

  constructor(value: T, name: string) {
    this.#value = value;
    this.#name = name;
  }

  use<R>(work: (value: T) => R): R {
    const value = this.#value;
    if (!value) throw new Error(`this ${this.#name} has been freed`);
    return enter(() => work(value));
  }

  free(): void {
    enter(() => this.#value?.free());
    this.#value = undefined;
  }
}
