// The question as a JavaScript module.

import { argumentsOf, type Call, camelCase, gridOf, renamed, type Setup } from "../ask/call.ts";
import { symbolOf } from "../state/board.ts";
import type { Question } from "../state/questions.ts";
import { Code, enclosed, literal, type Syntax } from "./literal.ts";
import { numbers, symbols } from "./tables.ts";

const JAVASCRIPT: Syntax = { yes: "true", tuple: ["[", "]"], padding: " ", key: (name) => name };

const printed = (question: Question, axes: number): string =>
  ({
    route: "route.cost",
    field: "field.filter(Number.isFinite).reduce((a, b) => Math.max(a, b), 0)",
    flow: `flow.filter((part) => part >= 0).length / ${axes}`,
    corridor: "corridor.cost",
    count: "String(count)",
    alternatives: "...(alternatives.routes ?? [alternatives]).map((route) => route.cost)",
    layout: "layout.cost",
  })[question];

function invoked(callee: string, inOrder: unknown[], named: object): string {
  const args = Object.keys(named).length > 0 ? [...inOrder, renamed(named, camelCase)] : inOrder;
  const items = args.map((value) => literal(value, JAVASCRIPT));
  // A last argument of several lines opens on the line of the call.
  const hugs = items.at(-1)?.includes("\n") && !items.slice(0, -1).join("").includes("\n");
  return `${hugs ? `${callee}(${items.join(", ")})` : enclosed(`${callee}(`, items, ")")};`;
}

function gridLines(setup: Setup): string[] {
  const { board, links } = setup;
  const { layers, rows, cols, file } = board;
  if (file) {
    const content = new Code(`readFileSync(${JSON.stringify(file.name)})`);
    return [
      'import { readFileSync } from "node:fs";',
      'import { load, Router } from "gridturn";',
      "",
      invoked("const grid = load", [content], { ...file.flags, ...(links.length > 0 && { links }) }),
    ];
  }
  const parts = gridOf(setup, {
    where: (value) => new Code(`where("${symbolOf(value)}")`),
    table: (values) => new Code(numbers(board, values, "NaN")),
  });
  return [
    'import { Grid, Router } from "gridturn";',
    "",
    `const text = ${symbols(board)};`,
    `const where = (symbol) => Array.from(text${layers > 1 ? ".flat()" : ""}.join(""), (cell) => cell === symbol);`,
    invoked("const grid = new Grid", [], { ...(layers > 1 && { layers }), rows, cols, ...parts }),
  ];
}

export function javascript(setup: Setup, call: Call): string {
  const { question } = call;
  const { inOrder, named } = argumentsOf(call);
  return [
    ...gridLines(setup),
    "",
    invoked("const router = new Router", [new Code("grid")], setup.rules),
    invoked(`const ${question} = router.${question}`, inOrder, named),
    `console.log(${printed(question, setup.board.layers > 1 ? 3 : 2)});`,
    "",
  ].join("\n");
}
