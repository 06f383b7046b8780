// Starts, goals, waypoints and links. Each has a shape and a letter of its own.

import { markersInUse } from "../ask/call.ts";
import { type Doc, isEnd, letterOf, linksOf, type Marker, rankOf } from "../state/doc.ts";
import { angleOf } from "../state/headings.ts";
import { colourOf, COLOURS } from "./palette.ts";
import { badge, disc, label, line, offset, type Pen, regular, stroke } from "./pen.ts";
import { drawUnit, unitOf } from "./tracks.ts";
import type { Spot, View } from "./view.ts";

export const radiusOf = (view: View): number => Math.min(16, Math.max(8, view.scale * 0.44));

/** The tip of an end's arrow, by which it is turned. */
export const knobOf = (view: View, end: Marker): Spot | undefined =>
  end.heading && offset(view.centre(end), angleOf(end.heading), radiusOf(view) + 17);

/** What is written on a marker. */
export function textOf(doc: Doc, marker: Marker): string {
  if (isEnd(marker) && doc.question !== "layout") return marker.role === "start" ? "S" : "G";
  const rank = rankOf(doc, marker);
  if (marker.role === "via") return String(rank + 1);
  return isEnd(marker) ? letterOf(rank) : letterOf(rank).toLowerCase();
}

export function drawMarkers(pen: Pen, view: View, doc: Doc, selected: Marker | undefined): void {
  for (const [a, b] of linksOf(doc)) {
    if (a.layer === b.layer) stroke(pen, line([view.centre(a), view.centre(b)]), COLOURS.link, 1.5, [0.01, 4]);
  }
  const inUse = new Set(markersInUse(doc));
  for (const marker of doc.markers) {
    pen.globalAlpha = inUse.has(marker) ? 1 : 0.4;
    drawMarker(pen, view, doc, marker);
  }
  pen.globalAlpha = 1;
  if (selected) {
    const ring = disc(view.centre(selected), radiusOf(view) + 5);
    stroke(pen, ring, "white", 4);
    stroke(pen, ring, COLOURS.ink, 1.5, [3, 2.5]);
  }
}

/** Shows where a unit does not fit, when there is no route to draw it along. */
export function drawUnitsAtEnds(pen: Pen, view: View, doc: Doc): void {
  const unit = unitOf(doc);
  for (const end of markersInUse(doc).filter(isEnd)) {
    if (unit) drawUnit(pen, view, unit, { ...end, facing: angleOf(end.heading ?? "E") });
  }
}

function drawMarker(pen: Pen, view: View, doc: Doc, marker: Marker): void {
  const { role, heading } = marker;
  const [centre, radius] = [view.centre(marker), radiusOf(view)];
  const colour = isEnd(marker) && doc.question === "layout" ? colourOf(rankOf(doc, marker)) : COLOURS[role];
  const knob = knobOf(view, marker);
  if (knob && heading) {
    stroke(pen, line([centre, knob]), "white", 6);
    badge(pen, regular(knob, 3, 8, angleOf(heading)), colour);
    stroke(pen, line([centre, knob]), colour, 3);
  }
  const shape = isEnd(marker) ? disc(centre, radius) : regular(centre, 4, radius * 1.2, role === "via" ? 0 : Math.PI / 4);
  badge(pen, shape, role === "goal" ? "white" : colour);
  if (role === "goal") stroke(pen, disc(centre, radius * 0.88), colour, radius * 0.24);
  const ink = { start: "white", link: "white", goal: colour, via: COLOURS.ink }[role];
  label(pen, textOf(doc, marker), centre, radius * 1.2, ink);
}
