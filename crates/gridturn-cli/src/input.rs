//! Inputs that may be a file or, as `-`, standard input.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;

const NAME: &str = "standard input";

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What to call the input in a message.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { NAME.into() } else { path.display().to_string() }
}

/// The file behind an input, which may have been redirected to standard input.
pub fn file(path: &Path) -> &Path {
    if is_stdin(path) { Path::new("/dev/stdin") } else { path }
}

/// Gives the path to `load`, or the bytes and the name of standard input to `read`.
pub fn open<T>(
    path: &Path,
    budget: u64,
    load: impl FnOnce(&Path) -> Result<T, gridturn_io::Error>,
    read: impl FnOnce(&[u8], &str) -> Result<T, gridturn_io::Error>,
) -> Result<T> {
    if !is_stdin(path) {
        return Ok(load(path)?);
    }
    let mut bytes = Vec::new();
    io::stdin().lock().take(budget.saturating_add(1)).read_to_end(&mut bytes).context(NAME)?;
    ensure!(
        bytes.len() as u64 <= budget,
        "{NAME}: it holds more than the memory budget of {} (--max-memory sets the budget)",
        ByteSize(budget).display().si()
    );
    Ok(read(&bytes, NAME)?)
}
