//! A layout: each net as a line with its name on it, and the nets that failed.

use std::collections::{BTreeSet, HashMap};

use gridturn::Site;

use super::caption::rounded;
use super::frame::{Frame, Point, distance};
use super::key::{Block, Key};
use super::labels::{GRAIN, LINE, Labels, MARK};
use super::marks::{IN_KEY, Mark};
use super::page::Panel;
use super::palette::{Colour, FAULT, GREY, INK, MORE_NETS, ROUTES, WAYPOINT, WHITE};
use super::routes::{casing, evenly, stretch};
use super::svg::{Stroke, Svg};
use super::track::Track;
use crate::answer::{FailedData, LaidData, LayoutData};

/// More names than these would cover the nets.
pub(super) const MOST_NAMED: usize = 120;
/// Up to this many nets are listed in the key, with their costs.
const MOST_LISTED: usize = 24;
/// Nets in neighbouring squares of this side, in points, get different colours if they can.
const NEAR: f32 = 24.0;
/// The places along a net that are tried for its name.
const STOPS: usize = 60;
const COLOURS: usize = ROUTES.len() + MORE_NETS.len();
const DOTS: &[f32] = &[0.05, 2.4];

/// The nets of a layout, worked out once for all panels.
pub(super) struct Nets<'a> {
    wires: Vec<Wire<'a>>,
    failed: &'a [FailedData<'a>],
    hops: HashMap<Site, Colour>,
    /// Of a line.
    width: f32,
}

struct Wire<'a> {
    net: &'a LaidData<'a>,
    tracks: &'a [Track],
    colour: Colour,
}

impl<'a> Nets<'a> {
    /// `tracks` are those of all the branches in order.
    pub fn new(layout: &'a LayoutData, mut tracks: &'a [Track], frame: Frame) -> Nets<'a> {
        let mut seen = HashMap::<[i32; 2], [usize; COLOURS]>::new();
        let (mut wires, colours) = (Vec::new(), [&ROUTES[..], &MORE_NETS].concat());
        for (place, net) in layout.nets.iter().enumerate() {
            let square = |&cell| frame.centre(cell).map(|at| (at / NEAR) as i32);
            let squares: BTreeSet<_> =
                net.branches.iter().flat_map(|branch| branch.cells()).map(square).collect();
            let uses = |colour: &usize| -> usize {
                squares.iter().filter_map(|at| seen.get(at)).map(|uses| uses[*colour]).sum()
            };
            let in_turn = (place..place + COLOURS).map(|colour| colour % COLOURS);
            let colour = in_turn.min_by_key(uses).unwrap_or(0);
            for [x, y] in squares {
                let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
                around.for_each(|at| seen.entry(at).or_default()[colour] += 1);
            }
            let own = tracks.split_off(..net.branches.len()).unwrap_or_default();
            wires.push(Wire { net, tracks: own, colour: colours[colour] });
        }
        // Where there are many, two neighbours must be seen apart.
        let least = if wires.len() <= MOST_LISTED { 2.6 } else { 0.9 };
        let hops = wires.iter().flat_map(|wire| wire.hop_ends().map(|site| (site, wire.colour)));
        Nets {
            hops: hops.collect(),
            wires,
            failed: &layout.failed,
            width: (0.3 * frame.cell()).clamp(least, 4.5),
        }
    }

    /// That of the net which has the end of a via or a link in this cell.
    pub fn colour_of_hop(&self, site: Site) -> Option<Colour> {
        self.hops.get(&site).copied()
    }

    /// A few failures must be found among many nets.
    fn cross_size(&self) -> f32 {
        (2.0 * self.width).max(if self.failed.len() <= MOST_LISTED { 5.0 } else { 0.0 })
    }

    pub fn via_size(&self) -> f32 {
        2.0 * self.width + 0.6
    }

    /// Each has its own casing, so that one which crosses another is seen to pass over it.
    pub fn draw_lines(&self, panel: &mut Panel, key: &mut Key) {
        let &Nets { ref wires, failed, width, .. } = self;
        let contested = centres(panel, failed.iter().flat_map(|net| net.sites).copied());
        let glow = WAYPOINT.mix(WHITE, 0.35);
        panel.svg.discs(&contested, (0.45 * panel.frame.cell()).max(self.cross_size() + 1.5), glow);
        for &Wire { net, tracks, colour } in wires {
            let pieces: Vec<_> = tracks.iter().flat_map(|track| track.on(panel.layer)).collect();
            panel.svg.lines(&pieces, casing(1.3 * width));
            panel.svg.lines(&pieces, Stroke::new(colour, width));
            if wires.len() <= MOST_LISTED {
                let line = |svg: &mut Svg, at| stretch(svg, at, 10.0, Stroke::new(colour, 3.0));
                let cost = format!("cost {}", rounded(net.cost, 5));
                key.routes.push(Block::entry(24.0, line, net.name).noted(&cost));
            }
        }
        if !contested.is_empty() {
            let disc = |svg: &mut Svg, at| svg.discs(&[at], 7.0, glow);
            key.hops.push(Block::entry(14.0, disc, "where a net fails"));
        }
    }

    /// The ends, the joints, the nets that failed and all the names.
    pub fn draw_marks(&self, panel: &mut Panel, key: &mut Key) {
        let (mut labels, mut names) = (Labels::new(panel.frame), Vec::new());
        for wire in &self.wires {
            let ends = wire.draw_ends(panel, &mut labels, self.width);
            if self.wires.len() <= MOST_NAMED {
                let stops = [wire.survey(panel.layer, &mut labels), ends].concat();
                names.push((stops, wire.colour, wire.net.name));
            }
        }
        for (is_ring, label) in [(false, "first end"), (true, "other end")] {
            let pin = |svg: &mut Svg, at| pins(svg, &[at], IN_KEY, INK, is_ring);
            key.marks.extend(self.wires.first().map(|_| Block::entry(14.0, pin, label)));
        }
        for (place, net) in self.failed.iter().enumerate() {
            let (ends, size) =
                (centres(panel, net.ends.iter().map(|end| end.site)), self.cross_size());
            let dotted = Stroke { dashes: DOTS, ..Stroke::new(FAULT, 0.6 * self.width + 0.5) };
            let wanted = ends.iter().skip(1).map(|&end| [ends[0], end]);
            panel.svg.lines(wanted.filter(|_| place < MOST_LISTED), dotted);
            let spots: Vec<_> = ends.iter().map(|&at| (at, None)).collect();
            Mark::Fault.draw(&mut panel.svg, &spots, size);
            ends.iter().for_each(|&at| labels.avoid(at, [size; 2], MARK));
            names.extend((place < MOST_NAMED).then_some((ends, GREY, net.name)));
        }
        key.marks.extend(self.failed.first().map(|_| Mark::Fault.entry("end of a net not laid")));

        // A short net has the least choice, so it chooses first.
        let reach = |stops: &[Point]| stops.iter().map(|&at| distance(stops[0], at) as u32).max();
        names.sort_by_cached_key(|(stops, ..)| reach(stops));
        for (stops, colour, name) in names {
            labels.write(&mut panel.svg, &stops, colour, name);
        }
    }
}

impl Wire<'_> {
    fn hop_ends(&self) -> impl Iterator<Item = Site> {
        self.tracks.iter().flat_map(|track| &track.hops).flat_map(|hop| [hop.from, hop.to])
    }

    /// With a dot where each further branch leaves the tree. It gives the places of the ends.
    fn draw_ends(&self, panel: &mut Panel, labels: &mut Labels, width: f32) -> Vec<Point> {
        let &Wire { net, colour, .. } = self;
        let joints = net.branches.iter().skip(1).map(|branch| branch.start_position().site);
        let (joints, radius) = (centres(panel, joints), 1.5 * width);
        panel.svg.discs(&joints, 1.1 * width, colour);
        let sites = net.ends.iter().map(|end| end.site);
        let (first, others) =
            (centres(panel, sites.clone().take(1)), centres(panel, sites.skip(1)));
        pins(&mut panel.svg, &first, radius, colour, false);
        pins(&mut panel.svg, &others, radius, colour, true);
        let hops = centres(panel, self.hop_ends());
        for &at in [&first, &others, &joints, &hops].into_iter().flatten() {
            labels.avoid(at, [radius; 2], MARK);
        }
        [first, others].concat()
    }

    /// Keeps names off its lines and their bends, and gives the places for its own.
    fn survey(&self, layer: usize, labels: &mut Labels) -> Vec<Point> {
        let pieces = self.tracks.iter().flat_map(|track| track.on(layer));
        let pieces: Vec<_> = pieces.map(|piece| piece.points.clone()).collect();
        let runs = pieces.iter().flat_map(|piece| piece.windows(2));
        let count = runs.map(|run| distance(run[0], run[1])).sum::<f32>() / GRAIN;
        evenly(&pieces, count as usize + 1).iter().for_each(|&at| labels.avoid(at, [0.0; 2], LINE));
        pieces.iter().flatten().for_each(|&at| labels.avoid(at, [GRAIN; 2], 2 * LINE));
        evenly(&pieces, STOPS)
    }
}

/// Of the cells that are on the panel's layer.
fn centres(panel: &Panel, sites: impl Iterator<Item = Site>) -> Vec<Point> {
    let own = sites.filter(|site| site.layer == panel.layer);
    own.map(|site| panel.frame.centre(site.cell())).collect()
}

fn pins(svg: &mut Svg, centres: &[Point], radius: f32, colour: Colour, is_ring: bool) {
    svg.discs(centres, 1.2 * radius, WHITE);
    svg.discs(centres, radius, colour);
    svg.discs(if is_ring { centres } else { &[] }, 0.45 * radius, WHITE);
}
