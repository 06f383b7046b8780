//! `gridturn layout`.

use anyhow::Result;
use gridturn::{LayoutQuery, Net};
use gridturn_io::{Answer, Kind};

use crate::args::{Ends, LayoutArgs, Placing};
use crate::job::{Job, Report, timed};
use crate::{Status, console, input, view};

pub fn run(args: &LayoutArgs) -> Result<Status> {
    let job = Job::open(&args.map, Some(&args.nets), &args.common)?;
    let mut job = job.writing(&args.files, Kind::Layout)?;
    let file = input::open(
        &args.nets,
        job.budget,
        |path| gridturn_io::load_nets(path, &job.map, job.coordinates),
        |bytes, name| gridturn_io::read_nets(bytes, name, &job.map, job.coordinates),
    )?;
    console::notes(file.notes());
    // Each is held in the file, in the query and in the answer.
    let bytes = |net: &Net| 3 * (size_of::<Net>() + net.name().len() + size_of_val(net.ends()));
    let count = file.nets().len();
    job.reserve(file.nets().iter().map(bytes).sum(), format_args!("{count} nets"))?;

    let Placing { from_heading, to_heading, snap } = args.placing.on(&job.map)?;
    let snap = snap.unwrap_or(0.0);
    let (nets, moves) = job.adviser().place_nets(file.nets(), [from_heading, to_heading], snap);
    console::notes(&moves);
    let query = LayoutQuery::new(nets).gap(args.gap).seed(args.seed).snap(snap);
    let query = args.crossing_cost.into_iter().fold(query, LayoutQuery::crossing_cost);
    let bar = console::gauge(count, "nets clear of all others");
    let (layout, time) = timed(|| job.router.layout(&query.watch(console::watch(bar))));
    let layout = layout.map_err(|error| match file.locate(&error) {
        Some(located) => located.into(),
        None => job.refusal(error),
    })?;
    console::notes(&job.adviser().on_layout(&layout));
    job.deliver(Report {
        answer: Answer::from(&layout),
        ends: &Ends::default(),
        effort: (Some(layout.stats()), time),
        bare: &|out| writeln!(out, "{}", layout.cost()),
        view: &|out, scene| view::layout::write(out, scene, &layout),
    })?;
    Ok(if layout.failed().is_empty() { Status::Answered } else { Status::Negative })
}
