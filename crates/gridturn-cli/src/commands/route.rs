//! `gridturn route`.

use anyhow::Result;
use gridturn::Error;
use gridturn_io::{Answer, Kind};

use crate::args::RouteArgs;
use crate::job::{Job, Report, timed};
use crate::{Status, console, view};

pub fn run(args: &RouteArgs) -> Result<Status> {
    let mut job = Job::open(&args.map, None, &args.common)?.writing(&args.files, Kind::Route)?;
    let ends = job.ends_or_defaults(&args.ends, &args.via.cells)?;
    let query = args.search.apply(ends.to_query().closest(args.closest));
    let (route, time) = match timed(|| job.router.route(&query)) {
        (Err(Error::NoRoute { reason, stats, .. }), time) => {
            return job.deliver_no_route(&ends, reason, (Some(stats), time));
        }
        (route, time) => (route.map_err(|error| job.refusal(error))?, time),
    };
    job.adviser().on_route(&route).iter().for_each(console::warning);
    job.deliver(Report {
        answer: Answer::from(&route),
        ends: &ends,
        effort: (Some(route.stats()), time),
        bare: &|out| writeln!(out, "{}", route.cost()),
        view: &|out, scene| view::route::write(out, scene, &route),
    })?;
    Ok(Status::Answered)
}
