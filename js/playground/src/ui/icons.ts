// Line drawings on a square of 24.

const PATHS = {
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  wall: "M3 5h18v14H3zM3 9.7h18M3 14.3h18M12 5v4.7M8 9.7v4.6M16 9.7v4.6M12 14.3V19",
  erase: "M8 20l-5-5L14 4l7 7-9 9zM8.5 9.5l7 7M12 20h8",
  weight: "M7 10h10l3 10H4zM12 10a3 3 0 1 1 .01 0",
  noTurn: "M4 4h16v16H4zM12 8v8M8 12h8",
  oneWay: "M4 4h16v16H4zM8 12h8M13 9l3 3-3 3",
  start: "M12 21a9 9 0 1 1 .01 0M14.5 9c-1-1.7-5-1.4-5 .8 0 2.7 5 1.6 5 4.4 0 2.2-4 2.5-5 .8",
  goal: "M12 21a9 9 0 1 1 .01 0M14.7 9.2A3.9 4 0 1 0 15.7 12.4H12.5",
  via: "M12 2.5l9.5 9.5-9.5 9.5L2.5 12zM10.5 10l2-1.5v7",
  link: "M3 15h6v6H3zM15 3h6v6h-6zM10.8 13.2h.01M13.2 10.8h.01",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h4",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  play: "M7 4.5v15L19 12z",
  stop: "M6 6h12v12H6z",
  open: "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
  save: "M12 4v11M7.5 10.5L12 15l4.5-4.5M4 16v4h16v-4",
  share: "M12 15V3M8 7l4-4 4 4M8 11H5v10h14V11h-3",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  help: "M12 21a9 9 0 1 1 .01 0M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1-1.5 2M12 16.7h.01",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  close: "M6 6l12 12M18 6L6 18",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  reset: "M4 5v5h5M4.5 10A8 8 0 1 1 5 16",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3h.01",
} as const;

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
