//! `gridturn matrix`.

use anyhow::Result;
use gridturn::MatrixQuery;
use gridturn_io::{Answer, Kind};

use crate::args::MatrixArgs;
use crate::job::{Job, Report, timed};
use crate::{Status, console, view};

pub fn run(args: &MatrixArgs) -> Result<Status> {
    let mut job = Job::open(&args.map, None, &args.common)?.writing(&args.files, Kind::Matrix)?;
    let ends = job.ends(&args.ends, &[])?;
    let query = MatrixQuery::new(ends.starts.iter().copied(), ends.goals.iter().copied());
    let bar = console::progress_bar(ends.starts.len().min(ends.goals.len()), "searches");
    let (matrix, time) =
        timed(|| job.router.matrix(&query.threads(args.threads).watch(console::watch(bar))));
    let matrix = matrix.map_err(|error| job.refusal(error))?;
    console::notes(&job.adviser().on_matrix(&matrix));
    job.deliver(Report {
        answer: Answer::from(&matrix),
        ends: &ends,
        effort: (Some(matrix.stats()), time),
        bare: &|out| view::matrix::bare(out, &matrix),
        view: &|out, scene| view::matrix::write(out, scene, &matrix),
    })?;
    Ok(Status::Answered)
}
