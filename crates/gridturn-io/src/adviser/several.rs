//! Ends of a matrix that are closed, alternatives that were not found and nets that were not laid.

use gridturn::{Alternatives, FailedNet, Heading, Layout, Matrix, Net, NetFailure, Position};

use super::{Adviser, Note};
use crate::answer::LayoutData;
use crate::message::{Advice, Message, message};
use crate::read::quoted;

/// Beyond this many, the nets that failed are only counted. The answer has them all.
const MOST_FAILURES: usize = 20;
/// The most cells or nets that one note lists.
const MOST_LISTED: usize = 4;

impl Adviser<'_> {
    /// That some starts or goals of a matrix are closed, so that they have no route at all.
    pub fn on_matrix(&self, matrix: &Matrix) -> Vec<Note> {
        let note = |(role, ends): (&str, &[Position])| {
            let mut closed = ends.iter().filter(|&&end| self.router.closed_by(end).is_some());
            let cause = self.on_closed(role, *closed.next()?)?;
            Some(Note(match 1 + closed.count() {
                1 => cause,
                count => message![format_args!("{count} {role}s are closed: "), cause],
            }))
        };
        let lists = [("start", matrix.starts()), ("goal", matrix.goals())];
        lists.into_iter().filter_map(note).collect()
    }

    /// That there are fewer alternatives than the `count` that was asked for.
    pub fn on_alternatives(&self, found: &Alternatives, count: usize) -> Option<Note> {
        let len = found.routes().len();
        (len < count).then(|| {
            Note(message![
                format_args!("found {len} of {count} routes; a larger "),
                Advice::named("within"),
                " or ",
                Advice::named("max-overlap"),
                ", or a smaller ",
                Advice::named("apart"),
                ", may give more",
            ])
        })
    }

    /// The nets with `headings` for a first end and for the others that have none, and with their
    /// closed ends [moved](Adviser::snap). An end that makes no sense stays, for the layout to refuse.
    pub fn place_nets(
        &self,
        nets: &[Net],
        headings: [Option<Heading>; 2],
        snap: f64,
    ) -> (Vec<Net>, Vec<Note>) {
        let mut lists = [Vec::new(), Vec::new()];
        for (at, &end) in nets.iter().flat_map(|net| net.ends().iter().enumerate()) {
            let heading = end.heading.or(headings[at.min(1)]);
            lists[at.min(1)].push(Position { heading, ..end });
        }
        let [starts, goals] = &mut lists;
        let notes = if snap > 0.0 { self.snap(starts, goals, &mut [], snap).ok() } else { None };
        let mut lists = lists.map(Vec::into_iter);
        let placed = |net: &Net| {
            Net::new(net.name(), (0..net.ends().len()).filter_map(|at| lists[at.min(1)].next()))
        };
        (nets.iter().map(placed).collect(), notes.unwrap_or_default())
    }

    /// For each net that was not laid: why, where, and which nets are in its way.
    pub fn on_layout(&self, layout: &Layout) -> Vec<Note> {
        let (failed, named) = (layout.failed(), LayoutData::from(layout).failed);
        let mut notes = Vec::new();
        for (net, named) in failed.iter().zip(&named).take(MOST_FAILURES) {
            let lead = format!("net {} is not laid: ", quoted(net.name()));
            notes.push(Note(message![lead, self.setback(net, &named.rivals)]));
        }
        if let Some(more @ 1..) = failed.len().checked_sub(MOST_FAILURES) {
            notes.push(Note(message![format_args!("and {more} more are not laid")]));
        }
        if failed.iter().any(|net| net.reason() == NetFailure::Crowded) {
            let seed = message!["another ", Advice::named("seed"), " may find more room"];
            let is_planar = layout.could_allow_crossings() && self.router.grid().layers() == 1;
            notes.push(Note(match is_planar {
                true => message![seed, "; nets cross only at a ", Advice::named("crossing-cost")],
                false => seed,
            }));
        }
        notes
    }

    fn setback(&self, net: &FailedNet, rivals: &[&str]) -> Message {
        let sites = listed(net.sites().iter().map(|&site| self.name(site)), " ");
        let rivals = match rivals {
            [] => "other nets".into(),
            _ => listed(rivals.iter().map(|name| quoted(name)), ", "),
        };
        let closed = || net.ends().iter().find_map(|&end| self.on_closed("end", end));
        match net.reason() {
            NetFailure::EndBlocked => closed().unwrap_or(message![sites, " is closed"]),
            NetFailure::Unreachable => {
                message!["even with no other net, the map or the rules keep it from ", sites]
            }
            NetFailure::EndsClash => {
                message![format_args!("at {sites} it ends on or too near an end of {rivals}")]
            }
            _ => message![format_args!("it competes with {rivals} for {sites}")],
        }
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let first = Vec::from_iter(items.take(MOST_LISTED)).join(separator);
    if more > 0 { format!("{first} and {more} more") } else { first }
}
