//! `gridturn batch`.

use std::ops::ControlFlow;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use gridturn::{Batch, Error, Grid, Route, Stats, Watch};
use gridturn_io::{Answer, Kind, QueryLine};

use crate::args::BatchArgs;
use crate::console::{self, Reader};
use crate::job::Job;
use crate::view::batch::{Lines, Outcome};
use crate::{Status, failure, input};

pub fn run(args: &BatchArgs) -> Result<Status> {
    let job = Job::open(&args.map, Some(&args.queries), &args.common)?;
    let job = job.writing(&args.files, Kind::Routes)?;
    let file = input::open(
        &args.queries,
        job.budget,
        |path| gridturn_io::load_queries(path, &job.map, job.coordinates),
        |bytes, name| gridturn_io::read_queries(bytes, name, &job.map, job.coordinates),
    )?;
    console::notes(file.notes());
    let (queries, name) = (file.queries(), input::name(&args.queries));
    let lines = Lines { print: args.common.print, with_cells: args.with_cells };
    let bar = console::progress_bar(queries.len(), "queries");
    let mut tally = Tally::default();
    let mut kept = (!args.files.paths.is_empty()).then(|| Kept::within(job.budget));
    let started = Instant::now();
    for chunk in queries.chunks(chunk_len(job.map.grid(), args.threads)) {
        let (done, progress_bar) = (tally.queries as u64, bar.clone());
        let batch = Batch::new().threads(args.threads).watch(Watch::new(move |progress| {
            progress_bar.set_position(done + progress.done());
            ControlFlow::Continue(())
        }));
        let ask = |query: &QueryLine| query.to_query().algorithm(args.search.algorithm);
        let sound: Vec<_> = chunk.iter().flatten().map(ask).collect();
        let mut routes = job.router.routes(&sound, &batch)?.into_iter();
        // The chunk is printed in one piece, so that Ctrl-C leaves whole lines.
        let mut text = Vec::new();
        for query in chunk {
            let outcome = match query {
                Ok(query) => outcome(query, routes.next().unwrap_or(Err(Error::Cancelled)), &name),
                Err(error) => Outcome::Bad(error.to_string()),
            };
            lines.write(&mut text, query.as_ref().ok(), &outcome)?;
            // Looking for a crossing can take as long as the search, and matters only with the cells.
            if let (true, Outcome::Route(route)) = (args.with_cells, &outcome) {
                tally.crossing += usize::from(route.crossing().is_some());
            }
            tally.add(&outcome);
            if let Some(kept) = &mut kept {
                kept.add(outcome)?;
            }
        }
        let reader = bar.suspend(|| console::print(|out| out.write_all(&text)))?;
        if reader == Reader::Gone && kept.is_none() {
            break;
        }
    }
    drop(bar);
    if let Some(stats) = tally.last_stats.filter(|_| lines.print.stats) {
        let Tally { queries, work, .. } = tally;
        let (engine, time) = (stats.engine(), started.elapsed());
        console::remark(format_args!("{engine}: work {work} for {queries} queries in {time:.1?}"));
    }
    if let Some(Kept { routes, .. }) = &kept {
        job.save(&Answer::routes(routes.iter().map(Option::as_ref)).with_router(&job.router))?;
    }
    if tally.crossing > 0 {
        console::warning(format_args!(
            "a route crosses itself in {} of the queries",
            tally.crossing
        ));
    }
    if let Some(first) = tally.first_error {
        bail!("{} of {} queries were bad; the first is {first}", tally.bad, tally.queries);
    }
    Ok(Status::Answered)
}

/// The routes of a chunk are all held until it is printed, so a larger map gets shorter chunks.
/// Threads wait for each other at the end of one, so it is not made shorter than need be.
fn chunk_len(grid: &Grid, threads: usize) -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = if threads == 0 { cores } else { threads.min(cores) };
    threads * ((1 << 26) / (grid.rows() * grid.cols())).clamp(2, 256)
}

fn outcome(query: &QueryLine, route: Result<Route, Error>, file: &str) -> Outcome {
    match route {
        Ok(route) => Outcome::Route(route),
        Err(Error::NoRoute { reason, stats, .. }) => Outcome::NoRoute(reason, stats),
        Err(error) => {
            let cause = failure::explain(&error.into());
            Outcome::Bad(format!("{file}: line {}: {cause}", query.line()))
        }
    }
}

/// The routes so far, for the `-o` files. A query that has none keeps its place.
struct Kept {
    routes: Vec<Option<Route>>,
    bytes_left: u64,
}

impl Kept {
    fn within(budget: u64) -> Kept {
        Kept { routes: Vec::new(), bytes_left: budget }
    }

    fn add(&mut self, outcome: Outcome) -> Result<()> {
        let route = if let Outcome::Route(route) = outcome { Some(route) } else { None };
        // Saving a route takes about as much again.
        let bytes =
            route.as_ref().map_or(0, |route| size_of_val(route.cells())) + size_of_val(&route);
        self.bytes_left = self.bytes_left.checked_sub(2 * bytes as u64).with_context(|| {
            let count = self.routes.len();
            format!("not enough memory to keep more than {count} routes for -o (--max-memory sets the budget)")
        })?;
        self.routes.push(route);
        Ok(())
    }
}

/// What is said on standard error once every line is printed.
#[derive(Default)]
struct Tally {
    queries: usize,
    bad: usize,
    first_error: Option<String>,
    crossing: usize,
    work: u64,
    /// Of the last query that needed a search.
    last_stats: Option<Stats>,
}

impl Tally {
    fn add(&mut self, outcome: &Outcome) {
        self.queries += 1;
        if let Some(stats) = outcome.stats() {
            self.work += stats.work();
            self.last_stats = self.last_stats.filter(|_| stats.work() == 0).or(Some(stats));
        }
        if let Outcome::Bad(error) = outcome {
            self.bad += 1;
            self.first_error.get_or_insert_with(|| error.clone());
        }
    }
}
