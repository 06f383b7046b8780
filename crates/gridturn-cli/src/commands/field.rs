//! `gridturn field`.

use std::ops::ControlFlow;

use anyhow::Result;
use gridturn::{FieldQuery, Watch};
use gridturn_io::{Answer, Kind};

use crate::args::FieldArgs;
use crate::job::{Job, Report, timed};
use crate::{Status, console, view};

pub fn run(args: &FieldArgs) -> Result<Status> {
    let kind = if args.each || args.by_heading { Kind::LayeredField } else { Kind::Field };
    let job = Job::open(&args.map, None, &args.common)?.writing(&args.files, kind)?;
    let ends = job.ends(&args.ends, &[])?;
    let query = match ends.goals.is_empty() {
        true => FieldQuery::from(ends.starts.clone()),
        false => FieldQuery::to(ends.goals.clone()),
    };
    let query = query.by_heading(args.by_heading).threads(args.threads);
    let query = args.max_cost.into_iter().fold(query, FieldQuery::max_cost);
    let (field, time) = timed(|| {
        if !args.each {
            return job.router.field::<f64>(&query);
        }
        let bar = console::progress_bar(ends.starts.len() + ends.goals.len(), "fields");
        job.router.fields(&query.watch(Watch::new(move |progress| {
            bar.set_position(progress.done());
            ControlFlow::Continue(())
        })))
    });
    let field = field?;
    job.deliver(Report {
        answer: Answer::from(&field),
        ends: &ends,
        effort: (Some(field.stats()), time),
        // Whoever sends a field to a file and asks for quiet does not want it printed as well.
        bare: &|out| {
            if args.files.paths.is_empty() { view::field::bare(out, &field) } else { Ok(()) }
        },
        view: &|out, scene| view::field::write(out, scene, &field),
    })?;
    Ok(Status::Answered)
}
