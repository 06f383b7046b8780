//! Which layers a picture shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gridturn::Site;

use super::marks::Ends;
use crate::answer::{Answer, Body, Line};

/// Up to this many layers are all shown, whatever is on them.
const FEW: usize = 6;
/// More panels than this would be too small to read.
const MOST: usize = 12;

/// In order. Of many, those of the faults and the ends come first. Then come those that hold most
/// of a corridor or of the routes, or for an answer about every cell, some at even distances.
pub(super) fn shown(layers: usize, answer: &Answer, ends: &Ends, lines: &[Line]) -> Vec<usize> {
    if layers <= FEW {
        return (0..layers).collect();
    }
    let mut shown = BTreeSet::new();
    let mut fill = |most: usize, wanted: &mut dyn Iterator<Item = usize>| {
        for layer in wanted.filter(|&layer| layer < layers) {
            if shown.len() < most {
                shown.insert(layer);
            }
        }
        shown.len()
    };
    let faults = if let Body::Check(check) = &answer.body { &check.faults[..] } else { &[] };
    let mut marked = faults
        .iter()
        .map(|fault| fault.site)
        .chain(ends.sites())
        .chain(answer.lone_sites())
        .map(|site| site.layer);
    let left = MOST - fill(MOST / 2, &mut marked);

    let mut visits = BTreeMap::<usize, usize>::new();
    let mut visit = |site: Site| *visits.entry(site.layer).or_default() += 1;
    match &answer.body {
        Body::Corridor(corridor) => corridor.sites.iter().for_each(visit),
        _ => {
            let moves = lines.iter().flat_map(|line| line.sites().zip(line.sites().skip(1)));
            moves
                .filter(|(a, b)| a.cell() != b.cell())
                .flat_map(|(a, b)| [a, b])
                .for_each(&mut visit);
        }
    }
    let mut busiest = Vec::from_iter(visits);
    busiest.sort_by_key(|&(_, visits)| Reverse(visits));
    let count = fill(MOST, &mut busiest.into_iter().map(|(layer, _)| layer));
    if count == 0 || (lines.is_empty() && !matches!(answer.body, Body::Corridor(_))) {
        // Where a marked layer is among the first lot, the second fills its place.
        let spread = |count: usize| (0..count).map(move |at| at * (layers - 1) / (count - 1));
        fill(MOST, &mut spread(left).chain(spread(MOST)));
    }
    shown.into_iter().collect()
}
