//! A route as the line that a vehicle drives: straight runs, and arcs or turns on the spot.

use std::f64::consts::{PI, TAU};

use super::Route;
use crate::map::{Heading, Move, Site};
use crate::model::arc;

/// Where a vehicle is, and the way that it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The layer.
    pub layer: usize,
    /// The row, where a whole number is the centre of a cell.
    pub row: f64,
    /// The column, likewise.
    pub col: f64,
    /// In radians counter-clockwise from east, above −π and up to π. It stays as it is while going up or down.
    pub yaw: f64,
    /// Whether it is going backward.
    pub reverse: bool,
}

impl Route {
    /// Placements along the route, at most a step apart and along the arcs of rounded bends. Where it
    /// turns on the spot or switches gear, there is one before that and one after.
    pub fn placements(&self) -> Vec<Placement> {
        let (moves, radius) = (self.moves(), self.turn_radius / self.cell_side);
        let flat = |heading: Option<Heading>| heading.filter(|heading| heading.rise() == 0);
        let first = moves.iter().find_map(|by| flat(by.facing()));
        let yaw = flat(self.start.heading)
            .or(first)
            .or(flat(self.goal.heading))
            .map_or(0.0, Heading::yaw);
        let reverse = matches!(moves.iter().find(|&&by| by != Move::Link), Some(Move::Backward(_)));
        let at = |site: Site, like: Placement| Placement {
            layer: site.layer,
            row: site.row as f64,
            col: site.col as f64,
            ..like
        };
        let mut now =
            at(self.sites.get(0), Placement { layer: 0, row: 0.0, col: 0.0, yaw, reverse });
        let mut line = vec![now];
        // The last bend's vertex, and how far from it the arc ends.
        let mut rounded: Option<(Placement, f64)> = None;
        let is_within = |(vertex, tangent): (Placement, f64), other: &Placement| {
            (vertex.row - other.row).hypot(vertex.col - other.col) < tangent + 1e-9
        };
        for (place, &by) in moves.iter().enumerate() {
            let yaw = flat(by.facing()).map_or(now.yaw, Heading::yaw);
            let next = Placement {
                yaw,
                reverse: if by == Move::Link {
                    now.reverse
                } else {
                    matches!(by, Move::Backward(_))
                },
                ..now
            };
            let from = place.checked_sub(1).and_then(|before| flat(moves[before].heading()));
            match from.zip(flat(by.heading())) {
                Some((from, to))
                    if radius > 0.0
                        && from != to
                        && from != to.opposite()
                        && next.reverse == now.reverse =>
                {
                    let bend = arc(radius, from, to);
                    while line.last().is_some_and(|last| {
                        last.yaw == now.yaw && is_within((now, bend.tangent), last)
                    }) {
                        line.pop();
                    }
                    let pieces = (radius * bend.angle.abs()).max(bend.angle.abs() / 0.1).ceil();
                    line.extend((0..=pieces as usize).map(|piece| piece as f64 / pieces).map(
                        |share| {
                            let (east, north) = bend.carry(bend.start, share, 1.0);
                            let turned = if share < 1.0 {
                                PI - (PI - now.yaw - share * bend.angle).rem_euclid(TAU)
                            } else {
                                yaw
                            };
                            Placement {
                                row: now.row - north,
                                col: now.col + east,
                                yaw: turned,
                                ..now
                            }
                        },
                    ));
                    rounded = Some((now, bend.tangent));
                }
                _ if next != now => {
                    line.push(next);
                    rounded = None;
                }
                _ => {}
            }
            now = at(self.sites.get(place + 1), next);
            rounded = rounded.filter(|&bend| is_within(bend, &now));
            line.extend(rounded.is_none().then_some(now));
        }
        line.extend(
            flat(self.goal.heading)
                .map(|heading| Placement { yaw: heading.yaw(), ..now })
                .filter(|&last| last != now),
        );
        line
    }
}
