//! Standard output and standard error. `println!` is never used: it panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use gridturn::Watch;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::view::{BAD, BOLD, WARNING};

/// Whether anyone still reads standard output.
#[derive(PartialEq)]
pub enum Reader {
    Listening,
    /// The pipe was closed, as `head` does once it has enough. That is no error.
    Gone,
}

/// Prints bytes as they are.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Reader> {
    print_to(io::stdout().lock(), write)
}

/// Prints text whose styles are kept only for a terminal.
pub fn print_styled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Reader> {
    print_to(anstream::stdout().lock(), write)
}

fn print_to(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Reader> {
    let mut out = BufWriter::new(stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(Reader::Listening),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(error) => Err(error).context("standard output"),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn remark(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn notes(notes: &[impl Display]) {
    notes.iter().for_each(|note| remark(format_args!("{BOLD}note:{BOLD:#} {note}")));
}

pub fn warning(text: impl Display) {
    remark(format_args!("{WARNING}warning:{WARNING:#} {text}"));
}

pub fn error(text: impl Display) {
    remark(format_args!("{BAD}error:{BAD:#} {text}"));
}

/// A bar on standard error, which shows only on a terminal and is wiped when dropped.
pub fn progress_bar(total: usize, unit: &'static str) -> ProgressBar {
    indicator(total, "{wide_bar} {pos}/{len} {msg}, {eta} left", unit)
}

/// The same for a count that may fall as well as rise, and so tells no time.
pub fn gauge(total: usize, unit: &'static str) -> ProgressBar {
    indicator(total, "{wide_bar} {pos}/{len} {msg}, {elapsed}", unit)
}

/// The same for work of no known size.
pub fn spinner(task: &'static str) -> ProgressBar {
    indicator(0, "{spinner} {msg}, {elapsed}", task)
}

/// Shows the work done. The bar is wiped when the query that has the watch is dropped.
pub fn watch(bar: ProgressBar) -> Watch {
    Watch::new(move |progress| {
        bar.set_position(progress.done());
        ControlFlow::Continue(())
    })
}

fn indicator(total: usize, template: &str, words: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    ProgressBar::new(total as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(words)
        .with_finish(ProgressFinish::AndClear)
}
