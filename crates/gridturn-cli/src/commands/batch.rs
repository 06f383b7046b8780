//! `gridturn batch`.

use std::ops::ControlFlow;
use std::thread;
use std::time::Instant;

use anyhow::{Result, bail};
use gridturn::{Batch, Error, Grid, Query, Route, Stats, Watch};
use gridturn_io::{Answer, Kind, Note, QueryLine};

use crate::args::{BatchArgs, Ends, Placing};
use crate::console::{self, Reader};
use crate::job::Job;
use crate::view::batch::{Lines, Outcome};
use crate::{Status, failure, input};

/// Lines are printed once they come to this many bytes, and at the end of each chunk.
const MOST_TEXT: usize = 1 << 20;

/// What came of a chunk, and of each query in it.
type Routes = Result<Vec<Result<Route, Error>>, Error>;

pub fn run(args: &BatchArgs) -> Result<Status> {
    let job = Job::open(&args.map, Some(&args.queries), &args.common)?;
    let mut job = job.writing(&args.files, Kind::Routes)?;
    let placing = args.placing.on(&job.map)?;
    let file = input::open(
        &args.queries,
        job.budget,
        |path| gridturn_io::load_queries(path, &job.map, job.coordinates),
        |bytes, name| gridturn_io::read_queries(bytes, name, &job.map, job.coordinates),
    )?;
    console::notes(file.notes());
    let (queries, name) = (file.queries(), input::name(&args.queries));
    job.reserve(size_of_val(queries), format_args!("{} queries", queries.len()))?;
    let bar = console::progress_bar(queries.len(), "queries");
    let mut tally = Tally::default();
    let mut kept = (!args.files.paths.is_empty()).then(Kept::default);
    let started = Instant::now();
    let unprepared = job.router.clone();
    prepare(&mut job, args, placing, queries)?;
    let mut most = chunk_len(job.map.grid(), args.threads);
    while tally.queries < queries.len() {
        let chunk = &queries[tally.queries..queries.len().min(tally.queries + most)];
        let (done, progress_bar) = (tally.queries as u64, bar.clone());
        let batch =
            Batch::new().threads(args.threads).prepare(false).watch(Watch::new(move |progress| {
                progress_bar.set_position(done + progress.done());
                ControlFlow::Continue(())
            }));
        let (sound, moves): (Vec<_>, Vec<_>) =
            chunk.iter().flatten().map(|query| ask(&job, args, placing, query)).unzip();
        let routes = job.router.routes(&sound, &batch);
        if job.router.is_prepared() && is_short_of_memory(&routes) {
            // Landmarks are only a saving.
            job.router = unprepared.clone().with_max_memory(job.budget);
            continue;
        }
        if chunk.len() > 1 && is_crowded(&routes, job.budget) {
            most = chunk.len() / 2;
            continue;
        }
        let mut routes = routes?.into_iter().zip(moves);
        // Only whole lines are printed, so that Ctrl-C leaves no half of one.
        let (mut text, mut reader) = (Vec::new(), Reader::Listening);
        for (place, query) in chunk.iter().enumerate() {
            let outcome = match query {
                Ok(query) => {
                    let (route, moves) =
                        routes.next().unwrap_or((Err(Error::Cancelled), Vec::new()));
                    let at = || format!("{name}: line {}", query.line());
                    for note in moves {
                        bar.suspend(|| console::notes(&[format_args!("{}: {note}", at())]));
                    }
                    outcome(&job, route, at)
                }
                Err(error) => Outcome::Bad(error.to_string()),
            };
            Lines { args, map: &job.map }.write(&mut text, query.as_ref().ok(), &outcome)?;
            if let Outcome::Route(route) = &outcome {
                // Looking for a crossing can take as long as the search, and matters only with the cells.
                let is_crossed = args.with_cells && job.adviser().on_crossing(route).is_some();
                tally.crossing += usize::from(is_crossed);
                tally.on_edge += usize::from(job.adviser().on_edge(route).is_some());
            }
            tally.add(&outcome);
            if let Some(kept) = &mut kept {
                kept.add(&mut job, outcome)?;
            }
            if text.len() >= MOST_TEXT || place + 1 == chunk.len() {
                reader = bar.suspend(|| console::print(|out| out.write_all(&text)))?;
                text.clear();
            }
        }
        if reader == Reader::Gone && kept.is_none() {
            break;
        }
    }
    drop(bar);
    if let Some(stats) = tally.last_stats.filter(|_| args.common.print.stats) {
        let Tally { queries, work, .. } = tally;
        let (engine, time) = (stats.engine(), started.elapsed());
        let guide = if job.router.is_prepared() { " with landmarks" } else { "" };
        console::remark(format_args!(
            "{engine}{guide}: work {work} for {queries} queries in {time:.1?}"
        ));
    }
    if let Some(Kept { routes, .. }) = &kept {
        job.save(&Answer::routes(routes.iter().map(Option::as_ref)).with_router(&job.router))?;
    }
    for (count, what) in
        [(tally.crossing, "crosses itself"), (tally.on_edge, "runs along the edge of the map")]
    {
        if count > 0 {
            console::warning(format_args!("a route {what} in {count} of the queries"));
        }
    }
    if let Some(first) = tally.first_error {
        bail!("{} of {} queries were bad; the first is {first}", tally.bad, tally.queries);
    }
    Ok(Status::Answered)
}

/// Finds landmarks if the whole batch repays them. A choice for each chunk would make the routes
/// depend on the threads.
fn prepare(
    job: &mut Job,
    args: &BatchArgs,
    placing: Placing,
    queries: &[Result<QueryLine, gridturn_io::Error>],
) -> Result<()> {
    let sound = || queries.iter().flatten();
    let query =
        |at| sound().nth(at).map_or_else(Query::new, |line| ask(job, args, placing, line).0);
    if !job.router.is_worth_preparing(sound().count(), query, &Watch::default())? {
        return Ok(());
    }
    match job.router.prepare() {
        Err(Error::Memory { .. } | Error::Limit { .. }) => Ok(()),
        done => Ok(done?),
    }
}

/// The routes of a chunk are all held until it is printed, so a larger map gets shorter chunks.
/// Threads wait for each other at the end of one, so it is not made shorter than need be.
fn chunk_len(grid: &Grid, threads: usize) -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = if threads == 0 { cores } else { threads.min(cores) };
    threads * ((1 << 26) / (grid.layers() * grid.rows() * grid.cols())).clamp(2, 256)
}

fn is_short_of_memory(routes: &Routes) -> bool {
    let is_short = |error: &Error| matches!(error, Error::Memory { .. });
    let any = |routes: &Vec<Result<_, _>>| routes.iter().any(|it| it.as_ref().is_err_and(is_short));
    routes.as_ref().map_or_else(is_short, any)
}

/// Whether the routes of a chunk have themselves taken the memory that others of it lacked.
fn is_crowded(routes: &Routes, budget: u64) -> bool {
    let held: usize = routes.iter().flatten().flatten().map(|it| size_of_val(it.cells())).sum();
    is_short_of_memory(routes) && (routes.is_err() || held as u64 > budget / 16)
}

/// The query of a line, and the notes on the ends that it moves.
fn ask(job: &Job, args: &BatchArgs, placing: Placing, line: &QueryLine) -> (Query, Vec<Note>) {
    let (starts, goals) = (vec![line.start_position()], vec![line.goal_position()]);
    let mut ends = Ends { starts, goals, via: line.via_sites().to_vec() };
    // An end that cannot be placed is refused by the router too, which makes it the line's error.
    let moves = ends.place(placing, job.adviser()).unwrap_or_default();
    (args.search.apply(ends.to_query()), moves)
}

fn outcome(job: &Job, route: Result<Route, Error>, at: impl Fn() -> String) -> Outcome {
    match route {
        Ok(route) => Outcome::Route(Box::new(route)),
        Err(Error::NoRoute { reason, stats, .. }) => Outcome::NoRoute(reason, stats),
        Err(error) => Outcome::Bad(format!("{}: {}", at(), failure::explain(&job.refusal(error)))),
    }
}

/// The routes so far, for the `-o` files. A query that has none keeps its place.
#[derive(Default)]
struct Kept {
    routes: Vec<Option<Route>>,
    bytes: usize,
    reserved: usize,
}

impl Kept {
    fn add(&mut self, job: &mut Job, outcome: Outcome) -> Result<()> {
        let route = if let Outcome::Route(route) = outcome { Some(*route) } else { None };
        // Its moves, and saving it, take about as much again as its cells.
        let bytes =
            route.as_ref().map_or(0, |route| size_of_val(route.cells())) + size_of_val(&route);
        self.bytes += 2 * bytes;
        // The router starts afresh each time that its budget changes, so that is done seldom.
        if self.bytes > self.reserved {
            let more = self.bytes - self.reserved + self.bytes / 8;
            job.reserve(more, format_args!("more than {} routes for -o", self.routes.len()))?;
            self.reserved += more;
        }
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
    on_edge: usize,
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
