//! Which lines the wavefront reads and writes at each time, worked out beforehand to keep its loops short.

use super::OneWayCount;
use super::one_way::Departure;
use super::slant::{Lines, Word};

/// The work of one time. Each line is given by where its lowest digits begin among the routes.
pub(super) struct Round {
    /// For each move, the routes that now arrive by it, and how to sum those that leave.
    pub arriving: Vec<u32>,
    pub sums: Vec<Sum>,
    /// Each line that leads into the next band, with the row that it leaves, counted up from there.
    pub handed: Vec<(u32, usize)>,
}

pub(super) struct Sum {
    pub leaving: u32,
    /// The terms that count only where turning is allowed, and then the others.
    pub terms: Vec<u32>,
    pub turning: usize,
    pub step: usize,
}

impl Round {
    /// The rounds of a front whose lanes are `skew` columns apart. They repeat, and their number is a power of two.
    pub fn schedule<W: Word>(view: &OneWayCount<'_>, skew: isize, lines: &Lines<W>) -> Vec<Round> {
        // How long ago a route that now arrives by a move left.
        let lag = |step: &Departure| (skew * step.offset.0 + step.offset.1) as usize;
        let times = (1 + view.moves.iter().map(lag).max().unwrap_or(0)).next_power_of_two();
        let moves = || view.moves.iter().enumerate();
        let line = |index, time| lines.start(time % times * view.moves.len() + index) as u32;
        let round = |time: usize| {
            let arrival =
                |(index, step)| line(index, time + times - lag(step)) - step.offset.0 as u32;
            let arriving: Vec<u32> = moves().map(arrival).collect();
            let sum = |(index, step): (usize, &Departure)| Sum {
                leaving: line(index, time),
                terms: step
                    .turning
                    .iter()
                    .chain(&step.always)
                    .map(|&term| arriving[term])
                    .collect(),
                turning: step.turning.len(),
                step: step.step,
            };
            let rows_up = |(index, step): (usize, &Departure)| {
                (1..=step.offset.0 as usize).map(move |up| (line(index, time), up))
            };
            Round {
                sums: moves().map(sum).collect(),
                handed: moves().flat_map(rows_up).collect(),
                arriving,
            }
        };
        (0..times).map(round).collect()
    }
}
