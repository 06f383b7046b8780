//! `gridturn check`.

use std::time::Duration;

use anyhow::{Context, Result};
use gridturn::{Query, Site};
use gridturn_io::{Answer, Kind};

use crate::args::{CheckArgs, Placing};
use crate::job::{Job, Report};
use crate::{Status, console, input, view};

/// With its sentence, in the check and again in the answer.
const BYTES_OF_A_VIOLATION: usize = 400;

pub fn run(args: &CheckArgs) -> Result<Status> {
    let job = Job::open(&args.map, Some(&args.route), &args.common)?;
    let mut job = job.writing(&args.files, Kind::Check)?;
    let file = input::open(
        &args.route,
        job.budget,
        |path| gridturn_io::load_route(path, &job.map, job.coordinates),
        |bytes, name| gridturn_io::read_route(bytes, name, &job.map, job.coordinates),
    )?;
    let file = file.along(job.router.rules().headings())?;
    console::notes(file.notes());
    let placing = args.ends.placing.on(&job.map)?;
    let given = job.given_ends(&args.ends, &args.via.cells)?;
    let mut ends = job.placed(given, placing)?;
    if ends.starts.is_empty() {
        ends.starts.extend(file.start_position());
    }
    // A route that only came as close as it could never claimed to end at its goal.
    if ends.goals.is_empty() && file.reached() {
        ends.goals.extend(file.goal_position());
    }
    if ends.via.is_empty() {
        ends.via.extend(file.via_sites());
    }
    let Placing { from_heading, to_heading, .. } = placing;
    let query = from_heading.into_iter().fold(ends.to_query(), Query::from_heading);
    let query = to_heading.into_iter().fold(query, Query::to_heading);
    // The cells are held in the file, here, and in the answer.
    let count = file.cells().len();
    job.reserve(3 * count * size_of::<Site>(), format_args!("{count} cells"))?;
    let sites: Vec<Site> = file.sites().collect();
    let check = job.router.check_sites(sites.iter().copied(), &query);
    let check = check.map_err(|error| job.refusal(error));
    let check = check.with_context(|| format!("checking {}", input::name(&args.route)))?;
    let broken = check.violations().len();
    job.reserve(broken * BYTES_OF_A_VIOLATION, format_args!("{broken} violations"))?;
    if args.common.print.quiet {
        check.violations().iter().for_each(console::remark);
    }
    job.deliver(Report {
        answer: Answer::from((&check, &sites[..])),
        ends: &ends,
        effort: (None, Duration::ZERO),
        bare: &|out| check.cost().map_or(Ok(()), |cost| writeln!(out, "{cost}")),
        view: &|out, scene| view::check::write(out, scene, &check, &sites),
    })?;
    Ok(if check.is_valid() { Status::Answered } else { Status::Negative })
}
