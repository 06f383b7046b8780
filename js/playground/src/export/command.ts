// The question as a command for a POSIX shell, with its map.

import { type Call, netsOf, type Position, type Settings, type Setup } from "../ask/call.ts";
import { hasWeights, ONE_WAY } from "../state/board.ts";
import { mapTexts, numbers } from "./tables.ts";

const WIDTH = 76;

const quoted = (word: string): string =>
  /^[\w.,:%+/-][\w.,:%+/=-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

const flagsOf = (settings: Settings): string[] =>
  Object.entries(settings).map(([name, value]) =>
    value === true ? `--${name}` : `--${name}${String(value).startsWith("-") ? "=" : " "}${quoted(String(value))}`,
  );

function spelled(position: Position): string {
  const isLayered = typeof position[2] === "number";
  return isLayered ? `${position[0]}:${position.slice(1).join(",")}` : position.join(",");
}

export function command(setup: Setup, call: Call): string {
  const files: string[] = [];
  const file = (name: string, text: string): string => {
    files.push(`cat > "$dir/${name}" <<'EOF'\n${text}\nEOF`);
    return `"$dir/${name}"`;
  };
  const [map, ...mapFlags] = mapWords(setup, file);
  const { question } = call;
  const ends = (["from", "via", "to"] as const).flatMap((flag) => call[flag].map((end) => `--${flag} ${spelled(end)}`));
  const nets = (): string => file("nets.jsonl", netsOf(call).map((net) => JSON.stringify(net)).join("\n"));
  const words = [
    `gridturn ${question === "flow" ? "field" : question} ${map}`,
    ...(question === "layout" ? [nets()] : []),
    ...mapFlags,
    ...flagsOf(setup.rules),
    ...(question === "layout" ? [] : ends),
    ...flagsOf({ ...(question === "flow" && { values: "next" }), ...call.options }),
  ];
  return [...(files.length > 0 ? ["dir=$(mktemp -d)", ...files, ""] : []), wrapped(words), ""].join("\n");
}

function mapWords({ board, links }: Setup, file: (name: string, text: string) => string): string[] {
  const words = [];
  if (board.file) {
    words.push(quoted(`./${board.file.name}`), ...flagsOf(board.file.flags));
  } else {
    const weighted = hasWeights(board);
    const [map, ...above] = mapTexts(board, weighted ? " " : "").map((text, layer) => file(`map${layer || ""}.txt`, text));
    words.push(map, ...above.map((layer) => `--layer ${layer}`));
    if (weighted) words.push("--cells weights");
    if (board.fences) words.push("--format maze");
    // The reader must not guess: a row of numbers may look like a header, and a row of v's like a title.
    else if (weighted) words.push("--separator space --skip-lines 0");
    else if (board.cells.includes(ONE_WAY.S)) words.push("--skip-lines 0");
    if (board.heights) words.push(`--elevation ${file("heights.txt", numbers(board, board.heights, "null"))}`);
    if (board.cellSize !== 1) words.push(`--cell-size ${board.cellSize}`);
  }
  if (links.length > 0) {
    const axes = board.layers > 1 ? ["layer", "row", "col"] : ["row", "col"];
    const header = [...axes.map((axis) => `from_${axis}`), ...axes.map((axis) => `to_${axis}`), "cost"];
    words.push(`--links ${file("links.csv", [header, ...links].map((line) => line.flat().join(",")).join("\n"))}`);
  }
  return words;
}

function wrapped([first, ...words]: string[]): string {
  const lines = [first];
  for (const word of words) {
    if (lines[lines.length - 1].length + word.length < WIDTH) lines[lines.length - 1] += ` ${word}`;
    else lines.push(`    ${word}`);
  }
  return lines.join(" \\\n");
}
