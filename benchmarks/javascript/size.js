// Prints the bytes that a page downloads. The package is one script, with the module inside it.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

console.log(String(gzipSync(readFileSync(new URL("../../js/dist/index.js", import.meta.url))).length));
