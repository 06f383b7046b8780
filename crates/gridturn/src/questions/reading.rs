//! Reads moves into bare cells. The same cells may be a step forward, a step backward or a link.

use std::collections::BTreeMap;

use crate::lanes::Ticks;
use crate::map::{Cell, Heading, Move};
use crate::model::{Model, Pricer, Table};
use crate::search::Via;
use crate::support::{Lease, Meter, Result};

/// The cheapest legal moves along some cells, between any of the headings given for each end. If there are
/// none, it gives those that a person most likely meant, so that their faults can be named.
pub(super) fn read_moves(
    model: &Model,
    cells: &[Cell],
    ends: [&[Option<Heading>]; 2],
    lease: &mut Lease,
    meter: &mut Meter<'_>,
) -> Result<Vec<Move>> {
    let (shape, rules) = (model.shape(), &model.rules);
    let (mut facing, mut is_ambiguous) = (ends[0][0], rules.reverse_cost.is_some());
    let likeliest = lease.collect(cells.windows(2).map(|pair| {
        let Some(heading) = shape.site(pair[0]).heading_to(shape.site(pair[1])) else {
            return Move::Link;
        };
        if model.grid.links.cost(pair[0], pair[1]).is_some() {
            is_ambiguous = true;
            return Move::Link;
        }
        let may_reverse =
            rules.reverse_cost.is_some() && rules.headings.contains(&heading.opposite());
        let backs = may_reverse
            && (!rules.headings.contains(&heading)
                || facing.is_some_and(|facing| facing.dot(heading) < 0));
        let by = if backs { Move::Backward(heading.opposite()) } else { Move::Forward(heading) };
        facing = by.facing();
        by
    }))?;
    let legal = if is_ambiguous {
        cheapest_legal(model, cells, ends, lease.another(), meter)?
    } else {
        None
    };
    Ok(legal.unwrap_or(likeliest))
}

/// A place among the cells, and a state there.
type Stop = (usize, usize);

fn cheapest_legal(
    model: &Model,
    cells: &[Cell],
    [starts, goals]: [&[Option<Heading>]; 2],
    mut lease: Lease,
    meter: &mut Meter<'_>,
) -> Result<Option<Vec<Move>>> {
    lease.take::<u8>(Table::bytes(model, Default::default()))?;
    let table = &Table::new(model, &model.pricing, Default::default(), meter)?;
    let pricer = Pricer { model, pricing: &model.pricing, table, overlay: None };
    // The least cost of each stop, and how it is come to.
    let mut stops: BTreeMap<Stop, (Ticks, Option<(Stop, Via)>)> =
        starts.iter().map(|&heading| ((0, table.source(heading)), (0, None))).collect();
    let mut next = (0, 0);
    while let Some((&stop @ (at, state), &(cost, _))) =
        stops.range(next..).next().filter(|(stop, _)| stop.0 + 1 < cells.len())
    {
        meter.spend(4 + table.out[state].len())?;
        // A tree's nodes are at least half full.
        lease.take::<(Stop, Ticks, Stop, Via)>(2)?;
        let mut offer = |to: Stop, price: Ticks, via: Via| {
            if cost.saturating_add(price) < stops.get(&to).map_or(Ticks::MAX, |known| known.0) {
                stops.insert(to, (cost + price, Some((stop, via))));
            }
        };
        for edge in &table.out[state] {
            let transition = &table.transitions[edge.index];
            let motion = &model.motions[transition.motion];
            let offsets = motion.steps().skip(1).map(|(_, offset)| offset).chain([motion.offset]);
            if offsets
                .map(|offset| cells[at].shifted(offset))
                .eq(cells[at + 1..].iter().copied().take(motion.len()))
            {
                let price = pricer
                    .turn(edge.turn, cells[at])
                    .saturating_add(pricer.transition(transition, cells[at]));
                offer((at + motion.len(), transition.to), price, Via::Transition(edge.index));
            }
        }
        if let Some(cost) = model.grid.links.cost(cells[at], cells[at + 1]) {
            offer((at + 1, state), pricer.link((cells[at], cells[at + 1]), cost, state), Via::Link);
        }
        next = (at, state + 1);
    }
    let last = cells.len() - 1;
    let endings = goals.iter().flat_map(|&heading| table.last(heading)).filter_map(|edge| {
        let cost =
            stops.get(&(last, edge.index))?.0.saturating_add(pricer.turn(edge.turn, cells[last]));
        (cost < Ticks::MAX).then_some((cost, (last, edge.index)))
    });
    let Some((_, mut stop)) = endings.min() else { return Ok(None) };
    let mut moves = lease.with_capacity(last)?;
    while let Some((earlier, via)) = stops[&stop].1 {
        match via {
            Via::Transition(index) => moves.extend(
                model.motions[table.transitions[index].motion]
                    .steps()
                    .rev()
                    .map(|(step, _)| Move::from(step)),
            ),
            _ => moves.push(Move::Link),
        }
        stop = earlier;
    }
    moves.reverse();
    Ok(Some(moves))
}
