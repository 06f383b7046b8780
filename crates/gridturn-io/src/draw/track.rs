//! A route as lines on the page, and the places where it leaves them.

use gridturn::{Move, Placement, Site};

use super::frame::{Frame, Point, distance};
use crate::answer::Line;

/// Bends fewer points apart than this cannot be seen apart. They are left out, which bounds the
/// size of a picture of a huge maze.
pub(super) const FINEST: f32 = 0.75;

#[derive(Default)]
pub(super) struct Track {
    pub pieces: Vec<Piece>,
    pub hops: Vec<Hop>,
}

/// A stretch on one layer and in one gear.
pub(super) struct Piece {
    pub layer: usize,
    pub is_backward: bool,
    /// Its two ends and the bends between them.
    pub points: Vec<Point>,
}

/// A link, or a whole run up or down.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Hop {
    pub from: Site,
    pub to: Site,
    pub is_link: bool,
}

impl Track {
    pub fn of(frame: Frame, line: Line) -> Track {
        match line {
            Line::Route(route) if route.turn_radius() > 0.0 => {
                Track::rounded(frame, &route.placements())
            }
            _ => Track::straight(frame, line),
        }
    }

    fn straight(frame: Frame, line: Line) -> Track {
        let (mut track, mut sites, mut gear) = (Track::default(), line.sites(), None);
        let Some(mut from) = sites.next() else { return track };
        let mut moves = line.moves().iter().copied().zip(sites).peekable();
        while let Some((by, mut to)) = moves.next() {
            while let Some((_, further)) = moves.next_if(|next| next.0 == by && by != Move::Link) {
                to = further;
            }
            if by == Move::Link || from.layer != to.layer {
                track.hops.push(Hop { from, to, is_link: by == Move::Link });
                gear = None;
            } else {
                let is_backward = matches!(by, Move::Backward(_));
                if gear.replace(is_backward) != Some(is_backward) {
                    track.begin(from.layer, is_backward, frame.centre(from.cell()));
                }
                track.reach(frame.centre(to.cell()));
            }
            from = to;
        }
        track
    }

    /// Along the arcs of a route with a turn radius, which has no hops.
    fn rounded(frame: Frame, placements: &[Placement]) -> Track {
        let mut track = Track::default();
        for stretch in placements.chunk_by(|a, b| a.reverse == b.reverse) {
            track.begin(stretch[0].layer, stretch[0].reverse, frame.point(&stretch[0]));
            for run in stretch.chunk_by(|a, b| a.yaw == b.yaw) {
                track.reach(frame.point(&run[0]));
                track.reach(frame.point(&run[run.len() - 1]));
            }
        }
        track
    }

    /// The lines on one layer.
    pub fn on(&self, layer: usize) -> impl Iterator<Item = &Piece> + Clone {
        self.pieces.iter().filter(move |piece| piece.layer == layer)
    }

    fn begin(&mut self, layer: usize, is_backward: bool, at: Point) {
        self.pieces.push(Piece { layer, is_backward, points: vec![at] });
    }

    fn reach(&mut self, at: Point) {
        let Some(Piece { points, .. }) = self.pieces.last_mut() else { return };
        match &mut points[..] {
            [.., kept, last] if distance(*kept, *last) < FINEST => *last = at,
            _ => points.push(at),
        }
    }
}

impl AsRef<[Point]> for Piece {
    fn as_ref(&self) -> &[Point] {
        &self.points
    }
}
