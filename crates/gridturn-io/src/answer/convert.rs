//! From the library's answers.

use gridturn::{Cell, Check, Corridor, Count, Field, Flow, Route, Site, Violation};

use super::{Answer, Body, CheckData, CorridorData, CountData, Fault, FieldData, Sites, Values};

impl<'a> From<&'a Route> for Answer<'a> {
    fn from(route: &'a Route) -> Answer<'a> {
        Answer::new(Body::Route(route))
    }
}

impl<'a> From<&'a Field<f64>> for Answer<'a> {
    fn from(field: &'a Field<f64>) -> Answer<'a> {
        Answer::new(Body::Field(FieldData::of(field, Values::Costs)))
    }
}

impl<'a> From<&'a Flow> for Answer<'a> {
    fn from(flow: &'a Flow) -> Answer<'a> {
        Answer::new(Body::Field(FieldData::of(flow.numbers(), Values::Next)))
    }
}

impl<'a> From<&'a Corridor> for Answer<'a> {
    fn from(corridor: &'a Corridor) -> Answer<'a> {
        let (cost, costs) = (corridor.cost(), corridor.costs());
        let sites = Sites::new(corridor.cells().into(), corridor.sites());
        Answer::new(Body::Corridor(CorridorData { cost, sites, costs }))
    }
}

impl<'a> From<&Count> for Answer<'a> {
    fn from(count: &Count) -> Answer<'a> {
        counted(count, None)
    }
}

/// A count and its samples.
impl<'a> From<(&Count, &'a [Route])> for Answer<'a> {
    fn from((count, samples): (&Count, &'a [Route])) -> Answer<'a> {
        counted(count, Some(samples))
    }
}

/// A check and the cells that were checked.
impl<'a> From<(&Check, &'a [Cell])> for Answer<'a> {
    fn from((check, cells): (&Check, &'a [Cell])) -> Answer<'a> {
        checked(check, Sites::flat(cells))
    }
}

/// A check and the cells, on any layer, that were checked.
impl<'a> From<(&Check, &[Site])> for Answer<'a> {
    fn from((check, sites): (&Check, &[Site])) -> Answer<'a> {
        checked(check, Sites::copied(sites.iter().copied()))
    }
}

fn counted<'a>(count: &Count, samples: Option<&'a [Route]>) -> Answer<'a> {
    let (modulus, reason) = (count.modulus(), count.reason());
    Answer::new(Body::Count(CountData { count: count.to_string(), modulus, reason, samples }))
}

fn checked<'a>(check: &Check, sites: Sites<'a>) -> Answer<'a> {
    let fault = |violation: &Violation| Fault {
        rule: violation.rule().into(),
        site: violation.site(),
        index: violation.index(),
        message: violation.to_string(),
    };
    Answer::new(Body::Check(CheckData {
        sites,
        moves: check.moves().to_vec(),
        cost: check.cost(),
        steps: check.steps(),
        turns: check.turns(),
        faults: check.violations().iter().map(fault).collect(),
    }))
}
