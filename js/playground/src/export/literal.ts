// Values as source code, in Python or in JavaScript.

const WIDTH = 76;

/** A piece of source code, to be written as it is. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export interface Syntax {
  readonly yes: string;
  /** Round the parts of a position or a link. */
  readonly tuple: readonly [string, string];
  /** Inside the braces of a table. */
  readonly padding: string;
  key(name: string): string;
}

/** Items between brackets: on one line where they fit, and otherwise on a line each. */
export function enclosed(open: string, items: string[], close: string, padding = ""): string {
  const line = `${open}${padding}${items.join(", ")}${padding}${close}`;
  if (line.length <= WIDTH && !line.includes("\n")) return line;
  return `${open}\n${items.map((item) => `    ${item.replaceAll("\n", "\n    ")},\n`).join("")}${close}`;
}

export function literal(value: unknown, syntax: Syntax): string {
  if (value instanceof Code) return value.text;
  if (value === true) return syntax.yes;
  if (Array.isArray(value)) {
    const [open, close] = value.every((item) => typeof item === "object") ? "[]" : syntax.tuple;
    return enclosed(open, value.map((item) => literal(item, syntax)), close);
  }
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([name, item]) => `${syntax.key(name)}: ${literal(item, syntax)}`);
  return enclosed("{", entries, "}", syntax.padding);
}
