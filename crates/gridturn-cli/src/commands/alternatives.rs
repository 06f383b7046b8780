//! `gridturn alternatives`.

use anyhow::Result;
use gridturn::{AlternativesQuery, Error};
use gridturn_io::{Answer, Kind};

use crate::args::AlternativesArgs;
use crate::job::{Job, Report, timed};
use crate::{Status, console, view};

pub fn run(args: &AlternativesArgs) -> Result<Status> {
    let mut job = Job::open(&args.map, None, &args.common)?.writing(&args.files, Kind::Routes)?;
    let ends = job.ends_or_defaults(&args.ends, &args.via.cells)?;
    let search = || {
        let watch = console::watch(console::spinner("looking for alternatives"));
        let query = AlternativesQuery::new(ends.to_query().watch(watch)).count(args.count);
        let query = query.within(args.within).max_overlap(args.max_overlap);
        job.router.alternatives(&args.apart.into_iter().fold(query, AlternativesQuery::apart))
    };
    let (found, time) = match timed(search) {
        (Err(Error::NoRoute { reason, stats, .. }), time) => {
            return job.deliver_no_route(&ends, reason, (Some(stats), time));
        }
        (found, time) => (found.map_err(|error| job.refusal(error))?, time),
    };
    console::notes(job.adviser().on_alternatives(&found, args.count).as_slice());
    for (number, route) in found.routes().iter().enumerate() {
        for note in job.adviser().on_route(route) {
            console::warning(format_args!("alternative {number}: {note}"));
        }
    }
    job.deliver(Report {
        answer: Answer::from(&found),
        ends: &ends,
        effort: (Some(found.stats()), time),
        bare: &|out| found.routes().iter().try_for_each(|route| writeln!(out, "{}", route.cost())),
        view: &|out, scene| view::alternatives::write(out, scene, &job.map, &found),
    })?;
    Ok(Status::Answered)
}
