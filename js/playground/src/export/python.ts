// The question as a Python program.

import { argumentsOf, type Call, gridOf, type Setup } from "../ask/call.ts";
import { symbolOf } from "../state/board.ts";
import type { Question } from "../state/questions.ts";
import { Code, enclosed, literal, type Syntax } from "./literal.ts";
import { numbers, symbols } from "./tables.ts";

const PYTHON: Syntax = { yes: "True", tuple: ["(", ")"], padding: "", key: (name) => `"${name}"` };

const PRINTED: Record<Question, string> = {
  route: "route.cost",
  field: "field[np.isfinite(field)].max(initial=0)",
  flow: "np.count_nonzero(flow[..., 0] >= 0)",
  corridor: "corridor.cost",
  count: "count",
  alternatives: "*(route.cost for route in alternatives)",
  layout: "layout.cost",
};

const invoked = (callee: string, inOrder: unknown[], named: object): string =>
  enclosed(
    `${callee}(`,
    [
      ...inOrder.map((value) => literal(value, PYTHON)),
      ...Object.entries(named).map(([name, value]) => `${name.replaceAll("-", "_")}=${literal(value, PYTHON)}`),
    ],
    ")",
  );

function gridLines(setup: Setup): string[] {
  const { board, links } = setup;
  if (board.file) {
    return [invoked("grid = gt.load", [board.file.name], { ...board.file.flags, ...(links.length > 0 && { links }) })];
  }
  const parts = gridOf(setup, {
    where: (value) => new Code(`cells == "${symbolOf(value)}"`),
    table: (values) => new Code(numbers(board, values, "np.nan")),
  });
  const cells = board.layers > 1 ? "[[list(row) for row in rows] for rows in text]" : "[list(row) for row in text]";
  return [`text = ${symbols(board)}`, `cells = np.array(${cells})`, invoked("grid = gt.Grid", [], parts)];
}

export function python(setup: Setup, call: Call): string {
  const { question } = call;
  const { inOrder, named } = argumentsOf(call);
  const body = [
    ...gridLines(setup),
    "",
    invoked("router = gt.Router", [new Code("grid")], setup.rules),
    invoked(`${question} = router.${question}`, inOrder, named),
    `print(${PRINTED[question]})`,
  ].join("\n");
  return `${body.includes("np.") ? "import numpy as np\n\n" : ""}import gridturn as gt\n\n${body}\n`;
}
