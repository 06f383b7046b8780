//! `gridturn route`.

use anyhow::Result;
use gridturn::Error;
use gridturn_io::{Answer, Kind};

use crate::args::RouteArgs;
use crate::job::{Job, Report, timed};
use crate::{Status, console, view};

pub fn run(args: &RouteArgs) -> Result<Status> {
    let job = Job::open(&args.map, None, &args.common)?.writing(&args.files, Kind::Route)?;
    let ends = job.ends(&args.ends, &args.via.cells)?.or_defaults(&job.router);
    let query = ends.to_query().closest(args.closest).algorithm(args.search.algorithm);
    let (route, time) = match timed(|| job.router.route(&query)) {
        (Err(Error::NoRoute { reason, stats, .. }), time) => {
            return job.deliver_no_route(&ends, reason, (Some(stats), time));
        }
        (route, time) => (route?, time),
    };
    if let Some(cell) = route.crossing() {
        console::warning(format_args!("the route crosses itself at {cell}"));
    }
    job.deliver(Report {
        answer: Answer::from(&route),
        ends: &ends,
        effort: (Some(route.stats()), time),
        bare: &|out| writeln!(out, "{}", route.cost()),
        view: &|out, scene| view::route::write(out, scene, &route),
    })?;
    Ok(Status::Answered)
}
