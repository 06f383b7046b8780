// Small things that every part of the picture draws.

import type { Spot } from "./view.ts";

export type Pen = CanvasRenderingContext2D;

export function stroke(pen: Pen, path: Path2D, colour: string, width: number, dashes: number[] = []): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = pen.lineJoin = "round";
  pen.setLineDash(dashes.map((length) => length * width));
  pen.stroke(path);
}

export function fill(pen: Pen, path: Path2D, colour: string): void {
  pen.fillStyle = colour;
  pen.fill(path);
}

/** A filled shape with a white rim, which shows on any ground. */
export function badge(pen: Pen, path: Path2D, colour: string): void {
  stroke(pen, path, "white", 3.5);
  fill(pen, path, colour);
}

export function setFont(pen: Pen, size: number, colour: string, weight = 500): void {
  pen.font = `${weight} ${size}px Inter, system-ui, sans-serif`;
  pen.fillStyle = colour;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
}

export function label(pen: Pen, text: string, { x, y }: Spot, size: number, colour: string): void {
  setFont(pen, text.length > 1 ? size * 0.8 : size, colour, 700);
  pen.fillText(text, x, y + size * 0.06);
}

export function disc({ x, y }: Spot, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/** The spot that lies `ahead` and `aside` (to the right) of one that faces `angle`. */
export function offset({ x, y }: Spot, angle: number, ahead: number, aside = 0): Spot {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: x + ahead * cos - aside * sin, y: y + ahead * sin + aside * cos };
}

export function line(spots: readonly Spot[], path = new Path2D()): Path2D {
  for (const [at, { x, y }] of spots.entries()) {
    if (at === 0) path.moveTo(x, y);
    else path.lineTo(x, y);
  }
  return path;
}

export function polygon(spots: readonly Spot[]): Path2D {
  const path = line(spots);
  path.closePath();
  return path;
}

export const regular = (centre: Spot, corners: number, radius: number, angle: number): Path2D =>
  polygon(Array.from({ length: corners }, (_, at) => offset(centre, angle + (2 * Math.PI * at) / corners, radius)));

export function arrow(path: Path2D, centre: Spot, angle: number, reach: number): void {
  const tip = offset(centre, angle, reach);
  line([offset(centre, angle, -reach), tip], path);
  line([offset(centre, angle, reach * 0.25, reach * 0.6), tip, offset(centre, angle, reach * 0.25, -reach * 0.6)], path);
}

export function cross(path: Path2D, centre: Spot, angle: number, reach: number): void {
  line([offset(centre, angle, -reach), offset(centre, angle, reach)], path);
  line([offset(centre, angle, 0, -reach), offset(centre, angle, 0, reach)], path);
}
