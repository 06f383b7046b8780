//! The `gridturn` command as a function, for programs that ship it inside themselves.

mod args;
mod commands;
mod console;
mod failure;
mod input;
mod interrupt;
mod job;
mod view;

use std::ffi::OsString;

use clap::Parser;

/// How a run ends. The numbers are the exit statuses.
#[derive(Clone, Copy)]
enum Status {
    Answered = 0,
    /// There is no route, the route checked breaks a rule, or a net is not laid.
    Negative = 1,
    /// The input is bad, or a limit was reached.
    Refused = 2,
}

/// Runs the command on the process's standard streams, and returns its exit status.
///
/// The first of `args` is the program's name, as in [`std::env::args_os`]. The command installs
/// signal handlers, so it should be all that the process does.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let outcome = match args::Cli::try_parse_from(args.into_iter().map(Into::<OsString>::into)) {
        Ok(cli) => commands::run(cli.command),
        Err(misuse) if misuse.use_stderr() => {
            console::remark(misuse.render().ansi().to_string().trim_end());
            Ok(Status::Refused)
        }
        Err(help) => console::print_styled(|out| write!(out, "{}", help.render().ansi()))
            .map(|_| Status::Answered),
    };
    let status = outcome.unwrap_or_else(|error| {
        console::error(failure::explain(&error));
        Status::Refused
    });
    status as u8
}
