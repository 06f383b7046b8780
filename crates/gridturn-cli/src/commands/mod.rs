//! One module for each command: it puts the question to the library and delivers the answer.

mod alternatives;
mod batch;
mod check;
mod corridor;
mod count;
mod field;
mod layout;
mod matrix;
mod route;

use anyhow::Result;
use clap::CommandFactory;

use crate::args::{Cli, Command};
use crate::{Status, console};

pub fn run(command: Command) -> Result<Status> {
    match command {
        Command::Route(args) => route::run(&args),
        Command::Count(args) => count::run(&args),
        Command::Field(args) => field::run(&args),
        Command::Corridor(args) => corridor::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Batch(args) => batch::run(&args),
        Command::Matrix(args) => matrix::run(&args),
        Command::Alternatives(args) => alternatives::run(&args),
        Command::Layout(args) => layout::run(&args),
        Command::Rules(args) => print(args.resolve()?.to_toml().as_bytes()),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it is not given the real output.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gridturn", &mut script);
            print(&script)
        }
    }
}

fn print(bytes: &[u8]) -> Result<Status> {
    console::print(|out| out.write_all(bytes))?;
    Ok(Status::Answered)
}
