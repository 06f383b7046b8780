//! `gridturn corridor`.

use anyhow::Result;
use gridturn::Error;
use gridturn_io::{Answer, Kind};

use crate::args::CorridorArgs;
use crate::job::{Job, Report, timed};
use crate::{Status, view};

pub fn run(args: &CorridorArgs) -> Result<Status> {
    let mut job = Job::open(&args.map, None, &args.common)?.writing(&args.files, Kind::Corridor)?;
    let ends = job.ends_or_defaults(&args.ends, &args.via.cells)?;
    let (corridor, time) = match timed(|| job.router.corridor(&ends.to_query(), args.within)) {
        (Err(Error::NoRoute { reason, stats, .. }), time) => {
            return job.deliver_no_route(&ends, reason, (Some(stats), time));
        }
        (corridor, time) => (corridor.map_err(|error| job.refusal(error))?, time),
    };
    job.deliver(Report {
        answer: Answer::from(&corridor),
        ends: &ends,
        effort: (Some(corridor.stats()), time),
        bare: &|out| writeln!(out, "{}", corridor.cells().len()),
        view: &|out, scene| view::corridor::write(out, scene, &corridor, args.within),
    })?;
    Ok(Status::Answered)
}
