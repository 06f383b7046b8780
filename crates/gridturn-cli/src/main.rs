//! The `gridturn` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    gridturn_cli::run(std::env::args_os()).into()
}
