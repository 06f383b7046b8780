// The answer as the file that the command's --json gives.

import type { Answer } from "../ask/protocol.ts";
import { type Board, cellAt } from "../state/board.ts";
import { layersOf } from "./tables.ts";

export function answerJson(board: Board, { json, costs, next }: Answer): string {
  if (json) return `${json}\n`;
  const isFlat = board.layers === 1;
  const table = (at: (index: number) => unknown): unknown => (isFlat ? layersOf(board, at)[0] : layersOf(board, at));
  const cell = (index: number): number[] | null => {
    const { layer, row, col } = cellAt(board, index);
    return index < 0 ? null : [...(isFlat ? [] : [layer]), row, col];
  };
  const content = next ? { next: table((at) => cell(next[at])) } : { costs: table((at) => costs?.[at]) };
  return `${JSON.stringify({ format: 1, ...content })}\n`;
}
