//! Errors as the user reads them. The library knows no flags, so they are named here.

use gridturn::Error;

/// The error with its causes, and the flag that would mend it.
pub fn explain(error: &anyhow::Error) -> String {
    let word = |cause: &(dyn std::error::Error + 'static)| match cause
        .downcast_ref::<Error>()
        .and_then(|error| Some((error.rule()?, error)))
    {
        Some((rule, error)) => format!("--{rule}: {}", error.problem()),
        None => cause.to_string(),
    };
    let text = error.chain().map(word).collect::<Vec<_>>().join(": ");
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
