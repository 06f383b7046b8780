// The compass, in the library's order: clockwise from east.

const STEPS = {
  E: [0, 1],
  ESE: [1, 2],
  SE: [1, 1],
  SSE: [2, 1],
  S: [1, 0],
  SSW: [2, -1],
  SW: [1, -1],
  WSW: [1, -2],
  W: [0, -1],
  WNW: [-1, -2],
  NW: [-1, -1],
  NNW: [-2, -1],
  N: [-1, 0],
  NNE: [-2, 1],
  NE: [-1, 1],
  ENE: [-1, 2],
} as const;

export type Heading = keyof typeof STEPS;

export const isHeading = (name: unknown): name is Heading =>
  typeof name === "string" && Object.hasOwn(STEPS, name);

/** In radians, clockwise from east, as a canvas has them. */
export const angleOf = (heading: Heading): number => Math.atan2(STEPS[heading][0], STEPS[heading][1]);

export function nearestHeading<H extends Heading>(angle: number, among: readonly H[]): H | undefined {
  const likeness = (heading: H): number => Math.cos(angleOf(heading) - angle);
  return among.toSorted((a, b) => likeness(b) - likeness(a))[0];
}

/** The next heading clockwise. After the last comes none, which leaves the choice to the router. */
export const nextHeading = (heading: Heading | undefined, among: readonly Heading[]): Heading | undefined =>
  among[heading ? among.indexOf(heading) + 1 : 0];
