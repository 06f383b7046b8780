//! Small layouts against every combination of routes.

use gridturn::{Move, Net, Site};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::checker::{Spacing, Trace, checked};
use crate::open;

const ROWS: usize = 4;
const COLS: usize = 5;
const TURN: f64 = 2.0;

/// Every route by four headings that carries a path on to a goal and is in no cell twice, with its cost.
fn routes(path: &mut Vec<Site>, goal: Site, found: &mut Vec<(f64, Trace)>) {
    let last = path[path.len() - 1];
    if last == goal {
        let moves: Vec<Move> =
            path.windows(2).map(|pair| Move::between(pair[0], pair[1])).collect();
        let (turns, mut trace) =
            (moves.windows(2).filter(|pair| pair[0] != pair[1]).count(), Trace::default());
        trace.add(path, &moves);
        return found.push((moves.len() as f64 + TURN * turns as f64, trace));
    }
    let Site { row, col, .. } = last;
    for next in
        [(row + 1, col), (row.wrapping_sub(1), col), (row, col + 1), (row, col.wrapping_sub(1))]
            .map(Site::from)
    {
        if next.row < ROWS && next.col < COLS && !path.contains(&next) {
            path.push(next);
            routes(path, goal, found);
            path.pop();
        }
    }
}

/// Lowers `best`, the nets left out and the cost, by every way to add the `rest` to those `laid`.
fn search<'a>(
    rest: &'a [Vec<(f64, Trace)>],
    laid: &mut Vec<&'a Trace>,
    (spacing, price): (Spacing, f64),
    so_far: (usize, f64),
    best: &mut (usize, f64),
) {
    let Some((routes, rest)) = rest.split_first() else { return *best = so_far };
    for (cost, trace) in routes {
        let crossings = laid.iter().map(|other| Some(trace.crossings(other, spacing)?.len()));
        let Some(crossings) = crossings.sum::<Option<usize>>() else { continue };
        let so_far = (so_far.0, so_far.1 + cost + price * crossings as f64);
        if so_far < *best {
            laid.push(trace);
            search(rest, laid, (spacing, price), so_far, best);
            laid.pop();
        }
    }
    if (so_far.0 + 1, so_far.1) < *best {
        search(rest, laid, (spacing, price), (so_far.0 + 1, so_far.1), best);
    }
}

#[test]
fn small_layouts_lay_as_many_as_can_be_and_are_nearly_always_the_best() {
    let (router, mut dearer) = (open(ROWS, COLS, &format!("turn-cost={TURN}")), Vec::new());
    let mut cells: Vec<Site> = (0..ROWS * COLS).map(|at| (at / COLS, at % COLS).into()).collect();
    for seed in 0..90 {
        cells.shuffle(&mut StdRng::seed_from_u64(seed));
        let spacing =
            [(Spacing::Gap(0), 0.0), (Spacing::Gap(1), 0.0), (Spacing::Crossing(1.0), 1.0)]
                [seed as usize % 3];
        let (mut nets, mut all, mut best) = (Vec::new(), Vec::new(), (usize::MAX, 0.0));
        for ends in cells.chunks(2).take(3) {
            let mut found = Vec::new();
            routes(&mut vec![ends[0]], ends[1], &mut found);
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            all.push(found);
            nets.push(Net::new(ends[0].to_string(), ends.iter().copied()));
        }
        search(&all, &mut Vec::new(), spacing, (0, 0.0), &mut best);
        let layout = checked(&router, &nets, spacing.0);
        assert_eq!(layout.failed().len(), best.0, "{seed}");
        assert!(layout.cost() >= best.1, "{seed}");
        dearer.extend((layout.cost() > best.1).then_some((seed, layout.cost(), best)));
    }
    assert!(dearer.len() <= 3, "{dearer:?}");
}
