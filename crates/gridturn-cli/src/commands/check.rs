//! `gridturn check`.

use std::time::Duration;

use anyhow::{Context, Result};
use gridturn_io::{Answer, Kind};

use crate::args::CheckArgs;
use crate::job::{Job, Report};
use crate::{Status, console, input, view};

pub fn run(args: &CheckArgs) -> Result<Status> {
    let job = Job::open(&args.map, Some(&args.route), &args.common)?;
    let job = job.writing(&args.files, Kind::Check)?;
    let file = input::open(
        &args.route,
        job.budget,
        |path| gridturn_io::load_route(path, &job.map, job.coordinates),
        |bytes, name| gridturn_io::read_route(bytes, name, &job.map, job.coordinates),
    )?;
    let file = file.along(job.router.rules().headings())?;
    console::notes(file.notes());
    let mut ends = job.ends(&args.ends, &args.via.cells)?;
    if ends.starts.is_empty() {
        ends.starts.extend(file.start());
    }
    // A route that only came as close as it could never claimed to end at its goal.
    if ends.goals.is_empty() && file.reached() {
        ends.goals.extend(file.goal());
    }
    if ends.via.is_empty() {
        ends.via.extend(file.via());
    }
    let check = job.router.check(file.cells(), &ends.to_query());
    let check = check.with_context(|| format!("checking {}", input::name(&args.route)))?;
    if args.common.print.quiet {
        check.violations().iter().for_each(console::remark);
    }
    job.deliver(Report {
        answer: Answer::from((&check, file.cells())),
        ends: &ends,
        effort: (None, Duration::ZERO),
        bare: &|out| check.cost().map_or(Ok(()), |cost| writeln!(out, "{cost}")),
        view: &|out, scene| view::check::write(out, scene, &check, file.cells()),
    })?;
    Ok(if check.is_valid() { Status::Answered } else { Status::Negative })
}
