//! What every question shares: the map and the router before it, and the delivery after it.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use bytesize::ByteSize;
use gridturn::{Error, Position, Reason, Router, Stats};
use gridturn_io::{Adviser, Answer, Coordinates, Kind, Map, SaveOptions};

use crate::args::{Common, EndArgs, Ends, Files, MapFile, Placing, PrintArgs};
use crate::view::{self, Scene, Screen};
use crate::{Status, console, input, interrupt};

/// A map and its rules, ready for a question.
pub struct Job {
    pub map: Map,
    pub router: Router,
    pub coordinates: Coordinates,
    /// The bytes left beside the map, and beside what has been reserved.
    pub budget: u64,
    print: PrintArgs,
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    options: SaveOptions,
    kind: Kind,
}

/// An answer in each of the forms that the user may have asked for.
pub struct Report<'a> {
    pub answer: Answer<'a>,
    pub ends: &'a Ends,
    /// The work done, where there was a search, and the time taken.
    pub effort: (Option<Stats>, Duration),
    /// Writes what `-q` prints.
    pub bare: &'a dyn Fn(&mut dyn Write) -> io::Result<()>,
    /// Writes what a person reads.
    pub view: &'a dyn Fn(&mut dyn Write, &Scene) -> io::Result<()>,
}

impl Job {
    /// Reads the rules and the map. `other` is a file that the command will read too.
    pub fn open(file: &MapFile, other: Option<&Path>, args: &Common) -> Result<Job> {
        let both_piped = input::is_stdin(&file.path) && other.is_some_and(input::is_stdin);
        ensure!(!both_piped, "only one input can be -, standard input");
        let rules = args.rules.resolve()?;
        let options = args.map.read_options();
        let map = input::open(
            &file.path,
            args.map.budget(0),
            |path| gridturn_io::load(path, &options),
            |bytes, name| gridturn_io::read(bytes, name, &options),
        )?
        .with_rules(&rules);
        let read = map.notes().len();
        console::notes(map.notes());
        let map = args.zones.paint(map)?;
        console::notes(&map.notes()[read..]);
        map.warning_on_scale(&rules).into_iter().for_each(console::warning);
        let budget = args.map.budget(map.bytes_held());
        let router = Router::new(map.grid().clone(), rules)?.with_max_memory(budget);
        let named = [Some(file.path.as_path()), other, args.rules.rules.as_deref()];
        let inputs = named.into_iter().flatten().map(|path| input::file(path).to_owned()).collect();
        let (coordinates, print) = (args.map.coordinates(), args.print);
        let (outputs, options, kind) = (Vec::new(), SaveOptions::new(), Kind::Map);
        Ok(Job { map, router, coordinates, budget, print, inputs, outputs, options, kind })
    }

    /// Takes on the `-o` files. One that cannot be written is refused now, before the work.
    pub fn writing(mut self, files: &Files, kind: Kind) -> Result<Job> {
        (self.outputs, self.kind) = (files.paths.clone(), kind);
        self.options = files.options().inputs(&self.inputs);
        self.check_outputs(&self.options)?;
        console::notes(&files.idle_flags(self.print.json));
        Ok(self)
    }

    pub fn adviser(&self) -> Adviser<'_> {
        Adviser::new(&self.map, &self.router)
    }

    /// The ends that the flags give.
    pub fn ends(&mut self, args: &EndArgs, via: &[String]) -> Result<Ends> {
        let ends = self.given_ends(args, via)?;
        self.placed(ends, args.placing.on(&self.map)?)
    }

    /// The same and, where they give none, those that a query would take, so that they are drawn.
    pub fn ends_or_defaults(&mut self, args: &EndArgs, via: &[String]) -> Result<Ends> {
        let mut ends = self.given_ends(args, via)?;
        if ends.starts.is_empty() && ends.goals.is_empty() {
            console::notes(self.adviser().on_default_goal().as_slice());
        }
        if ends.starts.is_empty() {
            self.reserve_ends(self.map.grid().starts().len())?;
            ends.starts.extend(self.router.default_start_positions());
        }
        if ends.goals.is_empty() {
            self.reserve_ends(self.map.grid().goals().len())?;
            ends.goals.extend(self.router.default_goal_positions());
        }
        self.placed(ends, args.placing.on(&self.map)?)
    }

    /// The ends as the flags name them, before they are placed.
    pub fn given_ends(&mut self, args: &EndArgs, via: &[String]) -> Result<Ends> {
        if args.files().next().is_some() {
            self.check_outputs(&self.options.clone().inputs(args.files()))?;
        }
        let ends = args.resolve(via, self)?;
        self.reserve_ends(ends.starts.len() + ends.goals.len() + ends.via.len())?;
        Ok(ends)
    }

    pub fn placed(&self, mut ends: Ends, placing: Placing) -> Result<Ends> {
        console::notes(&ends.place(placing, self.adviser())?);
        Ok(ends)
    }

    /// Each is held here and in the query.
    fn reserve_ends(&mut self, count: usize) -> Result<()> {
        self.reserve(2 * count * size_of::<Position>(), format_args!("{count} ends"))
    }

    /// Takes what the command itself holds out of the budget, and leaves the rest to the router.
    pub fn reserve(&mut self, bytes: usize, what: impl Display) -> Result<()> {
        let [needed, left] = [bytes as u64, self.budget].map(|it| ByteSize(it).display().si());
        ensure!(
            bytes as u64 <= self.budget,
            "not enough memory: {what} need about {needed}, and {left} of the budget is left \
             (--max-memory sets the budget)"
        );
        self.budget -= bytes as u64;
        self.router = self.router.clone().with_max_memory(self.budget);
        Ok(())
    }

    /// An error of the router, with the remedy that only the map can tell.
    pub fn refusal(&self, error: Error) -> anyhow::Error {
        match self.adviser().on_error(&error) {
            Some(remedy) => anyhow!("{error} ({remedy})"),
            None => error.into(),
        }
    }

    fn check_outputs(&self, options: &SaveOptions) -> Result<()> {
        let check = |path| gridturn_io::check_output_with(path, &self.map, self.kind, options);
        Ok(self.outputs.iter().try_for_each(|path| interrupt::deferred(|| check(path)))?)
    }

    /// Writes the `-o` files.
    pub fn save(&self, answer: &Answer) -> Result<()> {
        for path in &self.outputs {
            let save = || gridturn_io::save_with(path, &self.map, answer, &self.options);
            console::notes(&interrupt::deferred(save)?);
        }
        Ok(())
    }

    /// Writes the files, and then prints, so that a reader of the output finds them there.
    pub fn deliver(&self, report: Report) -> Result<()> {
        let Report { answer, ends, effort: (stats, time), bare, view } = report;
        let mut answer =
            answer.with_positions(&ends.starts, &ends.goals, &ends.via).with_router(&self.router);
        let stats = stats.filter(|_| self.print.stats);
        if let Some(stats) = stats {
            answer = answer.with_stats(stats, time);
        }
        self.save(&answer)?;
        let effort = stats.map(|stats| format!("{stats} in {time:.1?}"));
        if self.print.json {
            console::print(|out| {
                gridturn_io::write_json_with(out, &self.map, &answer, &self.options)
            })?;
        } else if self.print.quiet {
            console::print(bare)?;
            effort.into_iter().for_each(console::remark);
        } else {
            let world = self.map.georef().filter(|_| self.coordinates == Coordinates::World);
            let (grid, adviser) = (self.map.grid(), self.adviser());
            let scene = Scene { grid, world, adviser, ends, screen: Screen::detect() };
            console::print_styled(|out| {
                view(out, &scene)?;
                effort.iter().try_for_each(|effort| writeln!(out, "\n{effort}"))
            })?;
        }
        Ok(())
    }

    /// Delivers the answer that there is no route.
    pub fn deliver_no_route(
        &self,
        ends: &Ends,
        reason: Reason,
        effort: (Option<Stats>, Duration),
    ) -> Result<Status> {
        if self.print.quiet {
            console::remark(format_args!("no route: {reason}"));
        }
        self.explain_no_route(ends, reason);
        self.deliver(Report {
            answer: Answer::no_route(reason),
            ends,
            effort,
            bare: &|_| Ok(()),
            view: &|out, scene| view::route::none(out, scene, reason),
        })?;
        Ok(Status::Negative)
    }

    /// Says on standard error why there is no route, and what might give one.
    pub fn explain_no_route(&self, Ends { starts, goals, via }: &Ends, reason: Reason) {
        // The text for a person has it in the answer.
        if self.print.quiet || self.print.json {
            console::notes(self.adviser().on_closed_ends(reason, starts, goals, via).as_slice());
        }
        console::notes(&self.adviser().on_no_route(reason, starts, goals, via));
    }
}

/// Does the work, and says how long it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}
