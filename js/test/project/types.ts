import { Grid, load, type Route, Router, type Rules } from "gridturn";

const rules: Rules = { turnCost: { 45: 1, 90: 5 }, corners: "cut", size: [2, 3], maxRun: null };
const router = new Router(new Grid({ rows: 9, cols: 9, blocked: new Uint8Array(81) }), { preset: "octile", ...rules });
const found = router.route([0, 0, "E"], [[5, 5], [6, 6]], { via: [1, 1] });
export const route: Route | undefined = found.cost === null ? undefined : found;
export const count: bigint = new Router(load(new ArrayBuffer(1)), router.rules).count();
export const field: Float64Array = router.field({ to: [1, 1] });

// @ts-expect-error There may be no route.
router.block(found.cells);
// @ts-expect-error A rule with a few values takes no other.
export const typo: Rules = { corners: "clip" };
// @ts-expect-error There is no such rule.
export const unknown = new Router(router.grid, { turncost: 1 });
