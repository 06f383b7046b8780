// The colours, which are those of the library's own pictures. Each has a shape or a number beside it too.

export const COLOURS = {
  desk: "#e9ecf1",
  floor: "#f8f6f1",
  wall: "#3a3f4a",
  ink: "#252b37",
  grey: "#59616f",
  noTurn: "#7a3df0",
  oneWay: "#0b857d",
  route: "#1f6feb",
  backward: "#d9500a",
  link: "#8a3fd1",
  start: "#0e8a44",
  goal: "#d92c33",
  via: "#f5a300",
  outOfReach: "#f4d9dc",
} as const;

const ROUTES = ["#1f6feb", "#d9500a", "#8a3fd1", "#007f77", "#c9307f", "#6f7700", "#8c4a22", "#1b2a6b"];
const DASHES = [[], [2.6, 1.9], [0.01, 1.7], [3.2, 1.8, 0.01, 1.8]];

export const colourOf = (rank: number): string => ROUTES[rank % ROUTES.length];
/** In widths of the line. */
export const dashesOf = (rank: number): number[] => DASHES[rank % DASHES.length];

/** Each goes one way in lightness, so it reads in grey too. */
export const RAMPS = {
  weight: [COLOURS.floor, "#dcc294", "#b88a4e"],
  height: ["#a9cf9c", "#e4e6b8", "#f7ead2"],
  field: ["#fdf7c3", "#b5e0a8", "#5fb9b7", "#4a7fbd"],
  corridor: ["#7fb5ee", "#a9dbd6", "#dcf0cf"],
} as const;

/** A colour as a pixel of an `ImageData`, which is little-endian on every machine that has a browser. */
export function pixelOf(hex: string): number {
  const rgb = Number.parseInt(hex.slice(1), 16);
  return 0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/** Pixel `a`, with `share` of it replaced by `b`. */
export function mix(a: number, b: number, share: number): number {
  const channel = (shift: number): number => (((a >> shift) & 255) * (1 - share) + ((b >> shift) & 255) * share + 0.5) << shift;
  return 0xff000000 | channel(16) | channel(8) | channel(0);
}

/** The pixel for each number from 0 to 1. */
export function ramp(stops: readonly string[]): (share: number) => number {
  const pixels = stops.map(pixelOf);
  const table = Int32Array.from({ length: 256 }, (_, at) => {
    const place = (at / 256) * (pixels.length - 1);
    return mix(pixels[Math.floor(place)], pixels[Math.floor(place) + 1], place % 1);
  });
  return (share) => table[share > 0 ? Math.min(255, Math.floor(share * 256)) : 0];
}
