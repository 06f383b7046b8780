//! `gridturn field`.

use std::time::Instant;

use anyhow::{Result, ensure};
use gridturn::{Error, Field, FieldQuery};
use gridturn_io::{Answer, Kind};

use crate::args::{FieldArgs, Values};
use crate::job::{Job, Report};
use crate::view::field::Shown;
use crate::{Status, console, view};

pub fn run(args: &FieldArgs) -> Result<Status> {
    ensure!(
        !args.each || args.values == Values::Cost,
        "--each gives costs for each end, and --values next or nearest chooses among the ends; leave one out"
    );
    let kind = match (args.values, args.each || args.by_heading) {
        (Values::Cost, false) => Kind::Field,
        (Values::Cost, true) => Kind::LayeredField,
        (Values::Next, _) => Kind::Flow,
        (Values::Nearest, false) => Kind::Nearest,
        (Values::Nearest, true) => Kind::LayeredNearest,
    };
    let mut job = Job::open(&args.map, None, &args.common)?.writing(&args.files, kind)?;
    let ends = job.ends(&args.ends, &[])?;
    ensure!(
        ends.starts.is_empty() || args.values != Values::Next,
        "--values next leads each cell to a goal, so it takes --to and not --from"
    );
    let (flag, heading) = match ends.goals.is_empty() {
        true => ("--to-heading", &args.ends.placing.to_heading),
        false => ("--from-heading", &args.ends.placing.from_heading),
    };
    if heading.is_some() {
        console::notes(&[format!(
            "{flag} has no effect on this field; --by-heading gives every heading"
        )]);
    }
    let query = match ends.goals.is_empty() {
        true => FieldQuery::from(ends.starts.iter().copied()),
        false => FieldQuery::to(ends.goals.iter().copied()),
    };
    let query = query.by_heading(args.by_heading).threads(args.threads);
    let query = args.max_cost.into_iter().fold(query, FieldQuery::max_cost);
    let refusal = |error| job.refusal(error);
    let started = Instant::now();
    let (costs, flow, nearest);
    let (answer, shown, stats) = match args.values {
        Values::Cost => {
            let each = args.each.then_some(ends.starts.len() + ends.goals.len());
            costs = costs_of(&job, query, each).map_err(refusal)?;
            (Answer::from(&costs), Shown::Costs(&costs), costs.stats())
        }
        Values::Next => {
            flow = job.router.flow(&query).map_err(refusal)?;
            (Answer::from(&flow), Shown::Next(&flow), flow.numbers().stats())
        }
        Values::Nearest => {
            nearest = job.router.nearest(&query).map_err(refusal)?;
            (Answer::nearest(&nearest), Shown::Nearest(&nearest), nearest.stats())
        }
    };
    job.deliver(Report {
        answer,
        ends: &ends,
        effort: (Some(stats), started.elapsed()),
        // Whoever sends a field to a file and asks for quiet does not want it printed as well.
        bare: &|out| {
            if args.files.paths.is_empty() { view::field::bare(out, shown) } else { Ok(()) }
        },
        view: &|out, scene| view::field::write(out, scene, shown),
    })?;
    Ok(Status::Answered)
}

/// One field, or one for `each` of so many ends.
fn costs_of(job: &Job, query: FieldQuery, each: Option<usize>) -> Result<Field<f64>, Error> {
    let Some(ends) = each else { return job.router.field(&query) };
    job.router.fields(&query.watch(console::watch(console::progress_bar(ends, "fields"))))
}
