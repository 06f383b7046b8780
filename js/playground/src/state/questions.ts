// The questions that the page asks, and their options. An option has the name of its flag.

export interface Option {
  readonly name: string;
  readonly help: string;
  /** Its value where none is given. `false` and `true` make it a switch. */
  readonly initial?: string;
  readonly choices?: readonly string[];
  /** What the library does with no value. */
  readonly hint?: string;
  /** Whether it is in sight, and not under “Options”. */
  readonly isMain?: boolean;
}

interface About {
  readonly title: string;
  readonly help: string;
  readonly options: readonly Option[];
}

const SNAP: Option = { name: "snap", hint: "none", help: "Move a closed end to an open cell within this distance" };

const questions = {
  route: {
    title: "Route",
    help: "The cheapest way from a start to a goal, through the waypoints.",
    options: [
      { name: "closest", initial: "false", help: "If no goal can be reached, get as near as possible" },
      { name: "max-cost", hint: "none", help: "Look for no route that costs more" },
      {
        name: "algorithm",
        initial: "auto",
        choices: ["auto", "sweep", "astar", "dijkstra", "bfs", "dfs"],
        help: "All find the same cost, but dfs suits small boards only",
      },
      SNAP,
    ],
  },
  field: {
    title: "Field",
    help: "The cost of the cheapest route for every cell at once. Darker is dearer.",
    options: [
      { name: "outward", initial: "false", help: "Measure from the starts, and not to the goals" },
      { name: "max-cost", hint: "none", help: "Whatever is dearer has no route" },
      SNAP,
    ],
  },
  flow: {
    title: "Flow",
    help: "An arrow in every cell, toward the goals. One search leads any number of units.",
    options: [SNAP],
  },
  corridor: {
    title: "Corridor",
    help: "Every cell that lies on a route nearly as cheap as the best. Paler is dearer.",
    options: [{ name: "within", initial: "10%", isMain: true, help: "How much dearer than the best: a share, or a cost" }, SNAP],
  },
  count: {
    title: "Count",
    help: "How many routes lead from the first start to the first goal, exactly. A few are drawn at random.",
    options: [{ name: "cheapest", initial: "true", isMain: true, help: "Count only the routes of the least cost" }, SNAP],
  },
  alternatives: {
    title: "Alternatives",
    help: "The best route from the first start to the first goal, then others that really differ.",
    options: [
      { name: "count", initial: "3", help: "The most routes, the best included" },
      { name: "within", initial: "50%", help: "How much dearer than the best: a share, or a cost" },
      { name: "max-overlap", hint: "50%", help: "The share of a route that may lie near an earlier one" },
      { name: "apart", hint: "auto", help: "The distance that counts as near" },
      SNAP,
    ],
  },
  layout: {
    title: "Layout",
    help: "A wire from each start to the goal of the same letter, all out of each other’s way.",
    options: [
      { name: "gap", hint: "0", help: "The fewest cells between two wires" },
      { name: "crossing-cost", hint: "none", help: "Let two wires cross at right angles, at this price" },
      SNAP,
    ],
  },
} satisfies Record<string, About>;

export type Question = keyof typeof questions;
export const QUESTIONS: Record<Question, About> = questions;

export const isQuestion = (name: unknown): name is Question =>
  typeof name === "string" && Object.hasOwn(QUESTIONS, name);

export const isSwitch = ({ initial }: Option): boolean => initial === "true" || initial === "false";

/** Where a document keeps an option. Two questions may have options of one name. */
export const keyOf = (question: string, option: Option): string => `${question}.${option.name}`;
