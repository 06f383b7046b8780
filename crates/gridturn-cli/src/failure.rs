//! Errors as the user reads them. The library knows no flags, so they are named here.

use std::sync::Arc;

use gridturn::Error;
use signal_hook::consts::SIGABRT;
use signal_hook::flag;

use crate::Status;

/// The error with its causes, and the flag that would mend it.
pub fn explain(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    let remedy = match error.downcast_ref::<Error>() {
        Some(Error::Infinite { cheapest: false, .. }) => {
            "add --cheapest, or give one-way --headings such as E,S"
        }
        Some(Error::Infinite { .. }) => {
            "set --step-cost above 0, and price cells of weight 0 with --legend"
        }
        Some(Error::Memory { budget: Some(_), .. }) => "--max-memory sets the budget",
        _ => return text,
    };
    format!("{text} ({remedy})")
}

/// Makes a failed allocation end the run as a limit reached, not as a crash.
///
/// What is large is refused before it is allocated, but the small things after it are not
/// counted. When one of those fails, Rust prints its size and aborts, and a signal handler is the
/// only safe hook there is.
pub fn refuse_instead_of_aborting() {
    let _ =
        flag::register_conditional_shutdown(SIGABRT, Status::Refused as i32, Arc::new(true.into()));
}
