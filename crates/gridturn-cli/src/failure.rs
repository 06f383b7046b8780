//! Errors as the user reads them. The library knows no flags, so they are named here.

use std::sync::Arc;

use gridturn::Error;
use signal_hook::consts::SIGABRT;
use signal_hook::flag;

use crate::Status;

/// The error with its causes, and the flag that would mend it.
pub fn explain(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    let file_kind = error.downcast_ref().map(gridturn_io::Error::kind);
    let remedy = match (error.downcast_ref::<Error>(), file_kind) {
        (Some(Error::Infinite { cheapest: false, .. }), _) => {
            "add --cheapest, or give one-way --headings such as E,S"
        }
        (Some(Error::Infinite { .. }), _) => {
            "set --step-cost above 0, and price cells of weight 0 with --legend"
        }
        (Some(Error::Memory { budget: Some(_), .. }), _) => MEMORY,
        (_, Some(gridturn_io::ErrorKind::Memory)) if !text.contains("--max-memory") => MEMORY,
        _ => return text,
    };
    format!("{text} ({remedy})")
}

const MEMORY: &str = "--max-memory sets the budget";

/// Makes a failed allocation end the run as a limit reached, not as a crash.
///
/// What is large is refused before it is allocated, but the small things after it are not
/// counted. When one of those fails, Rust prints its size and aborts, and a signal handler is the
/// only safe hook there is.
pub fn refuse_instead_of_aborting() {
    let _ =
        flag::register_conditional_shutdown(SIGABRT, Status::Refused as i32, Arc::new(true.into()));
}
