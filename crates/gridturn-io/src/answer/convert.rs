//! From the library's answers to plain data.

use gridturn::{Cell, Check, Corridor, Count, Field, Route};

use super::{Answer, Body, CorridorData, FieldData, RouteData};

impl<'a> From<&'a Route> for Answer<'a> {
    fn from(route: &'a Route) -> Answer<'a> {
        Answer::route(route.into())
    }
}

impl<'a> From<&'a Route> for RouteData<'a> {
    fn from(route: &'a Route) -> RouteData<'a> {
        RouteData {
            cells: route.cells(),
            actions: route.actions(),
            cost: route.cost(),
            cost_of_steps: route.cost_of_steps(),
            cost_of_turns: route.cost_of_turns(),
            start: route.start(),
            goal: route.goal(),
            via: route.via().to_vec(),
            reached: route.reached(),
        }
    }
}

impl<'a> From<&'a Field<f64>> for Answer<'a> {
    fn from(field: &'a Field<f64>) -> Answer<'a> {
        let axes_of_one = if field.headings().is_empty() { 2 } else { 3 };
        Answer::new(Body::Field(FieldData {
            costs: field.values(),
            ends: (field.shape().len() > axes_of_one).then(|| field.shape()[0]),
            rows: field.rows(),
            cols: field.cols(),
            headings: field.headings().to_vec(),
        }))
    }
}

impl<'a> From<&'a Corridor> for Answer<'a> {
    fn from(corridor: &'a Corridor) -> Answer<'a> {
        let (cost, cells, costs) = (corridor.cost(), corridor.cells(), corridor.costs());
        Answer::new(Body::Corridor(CorridorData { cost, cells, costs }))
    }
}

impl<'a> From<&Count> for Answer<'a> {
    fn from(count: &Count) -> Answer<'a> {
        Answer::count(count, count.modulus(), count.reason(), None)
    }
}

/// A count and its samples.
impl<'a> From<(&Count, &'a [Route])> for Answer<'a> {
    fn from((count, samples): (&Count, &'a [Route])) -> Answer<'a> {
        let samples = samples.iter().map(Route::cells).collect();
        Answer::count(count, count.modulus(), count.reason(), Some(samples))
    }
}

/// A check and the cells that were checked.
impl<'a> From<(&Check, &'a [Cell])> for Answer<'a> {
    fn from((check, cells): (&Check, &'a [Cell])) -> Answer<'a> {
        let violations = check.violations().iter();
        let violations = violations.map(|v| (v.rule().into(), v.cell(), v.index(), v.to_string()));
        Answer::check(cells, check.cost(), check.turns(), violations)
    }
}
