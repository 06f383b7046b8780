export type * from "./answers.js";
export type { Rules } from "./generated/rules.js";
export { Grid, load } from "./grid.js";
export type * from "./options.js";
export { Router, type RouterOptions } from "./router.js";
