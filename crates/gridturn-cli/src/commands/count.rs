//! `gridturn count`.

use anyhow::{Result, ensure};
use gridturn::CountQuery;
use gridturn_io::{Answer, Kind};

use crate::args::CountArgs;
use crate::job::{Job, Report, timed};
use crate::{Status, view};

pub fn run(args: &CountArgs) -> Result<Status> {
    let mut job = Job::open(&args.map, None, &args.common)?.writing(&args.files, Kind::Count)?;
    let ends = job.ends_or_defaults(&args.ends, &[])?;
    let (starts, goals) = (ends.starts.len(), ends.goals.len());
    ensure!(starts <= 1, "a count has one start, not {starts}; choose it with a single --from");
    ensure!(goals <= 1, "a count has one goal, not {goals}; choose it with a single --to");
    let query = CountQuery::new().cheapest(args.cheapest);
    let query = ends.starts.iter().copied().fold(query, CountQuery::from);
    let mut query = ends.goals.iter().copied().fold(query, CountQuery::to);
    if args.exact || args.modulus.is_some() {
        query = query.modulus(args.modulus);
    }
    let (count, time) = timed(|| job.router.count(&query));
    let count = count.map_err(|error| job.refusal(error))?;
    count.reason().into_iter().for_each(|reason| job.explain_no_route(&ends, reason));
    let samples = args.sample.map(|k| job.router.sample(&query, k, args.seed)).transpose()?;
    job.deliver(Report {
        answer: match samples.as_deref() {
            Some(samples) => Answer::from((&count, samples)),
            None => Answer::from(&count),
        },
        ends: &ends,
        effort: (Some(count.stats()), time),
        bare: &|out| writeln!(out, "{count}"),
        view: &|out, scene| {
            view::count::write(out, scene, &count, args.cheapest, samples.as_deref().unwrap_or(&[]))
        },
    })?;
    Ok(Status::Answered)
}
