// A field or a flow as the file that the command's --json gives.

import type { Answer } from "../ask/protocol.ts";
import { cellAt, type Shape } from "../state/board.ts";
import { layersOf } from "./tables.ts";

export function fieldJson(shape: Shape, { costs, next }: Pick<Answer, "costs" | "next">): string {
  const isFlat = shape.layers === 1;
  const table = (at: (index: number) => unknown): unknown => (isFlat ? layersOf(shape, at)[0] : layersOf(shape, at));
  const cell = (index: number): number[] | null => {
    const { layer, row, col } = cellAt(shape, index);
    return index < 0 ? null : [...(isFlat ? [] : [layer]), row, col];
  };
  const content = next ? { next: table((at) => cell(next[at])) } : { costs: table((at) => costs?.[at]) };
  return `${JSON.stringify({ format: 1, ...content })}\n`;
}
