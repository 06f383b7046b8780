//! Allocation that respects the memory budget and fails with an error.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use bytesize::ByteSize;

use crate::error::{Error, ErrorKind, Result};
use crate::message::{Advice, Message, message};

/// The bytes that reading or drawing one file may take. Nearly all of them are held to the end, so none
/// are given back.
pub(crate) struct Budget {
    limit: u64,
    used: Cell<u64>,
}

impl Budget {
    pub fn new(limit: Option<u64>) -> Budget {
        Budget { limit: limit.unwrap_or_else(crate::available_memory), used: Cell::new(0) }
    }

    pub fn left(&self) -> u64 {
        self.limit - self.used.get()
    }

    /// What is left, for work that gives back all that it takes.
    pub fn rest(&self) -> Budget {
        Budget { limit: self.limit, used: self.used.clone() }
    }

    /// Fails where `bytes` more could not be had.
    pub fn admit(&self, bytes: u64) -> Result<()> {
        match bytes <= self.left() {
            true => Ok(()),
            false => {
                let budget = format!("and the budget is {} (", size(self.limit));
                Err(self.refusal(bytes, message![budget, Advice::named("max-memory"), ")"]))
            }
        }
    }

    /// Accounts for `bytes` and calls `allocate`, which tells whether the system gave them.
    pub fn take(&self, bytes: u64, allocate: impl FnOnce() -> bool) -> Result<()> {
        self.admit(bytes)?;
        if !allocate() {
            return Err(self.refusal(bytes, "which the system refused"));
        }
        self.used.set(self.used.get() + bytes);
        Ok(())
    }

    /// Accounts for `bytes` that a library is about to take. It would abort where the system has
    /// not got them, so they are asked for here first.
    pub fn claim(&self, bytes: u64) -> Result<()> {
        self.take(bytes, || {
            let mut trial = Vec::<u8>::new();
            let given =
                usize::try_from(bytes).is_ok_and(|len| trial.try_reserve_exact(len).is_ok());
            // The compiler would leave out an allocation that nothing uses.
            std::hint::black_box(trial);
            given
        })
    }

    /// Makes room for `len` values in all.
    pub fn reserve<T>(&self, values: &mut Vec<T>, len: usize) -> Result<()> {
        let more = len.saturating_sub(values.capacity()) as u64;
        self.take(more.saturating_mul(size_of::<T>() as u64), || {
            values.try_reserve_exact(len.saturating_sub(values.len())).is_ok()
        })
    }

    pub fn push<T>(&self, values: &mut Vec<T>, value: T) -> Result<()> {
        if values.len() == values.capacity() {
            self.reserve(values, 4 + values.len() * 2)?;
        }
        values.push(value);
        Ok(())
    }

    pub fn resize(&self, bytes: &mut Vec<u8>, len: usize) -> Result<()> {
        self.reserve(bytes, len)?;
        bytes.resize(len, 0);
        Ok(())
    }

    pub fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        let read = || {
            let file = File::open(path).map_err(Error::os)?;
            let len = file.metadata().map_err(Error::os)?.len();
            let mut bytes = Vec::new();
            self.reserve(&mut bytes, usize::try_from(len).unwrap_or(usize::MAX))?;
            // A pipe has no length, and may have no end.
            let most = len.saturating_add(self.left()).saturating_add(1);
            file.take(most).read_to_end(&mut bytes).map_err(Error::os)?;
            self.take((bytes.len() as u64).saturating_sub(len), || true)?;
            Ok(bytes)
        };
        read().map_err(|error: Error| error.in_file(path.display()))
    }

    fn refusal(&self, bytes: u64, why: impl Into<Message>) -> Error {
        let needed = size(self.used.get().saturating_add(bytes));
        let cause = format!("not enough memory: this needs at least {needed}, ");
        Error::new(ErrorKind::Memory, message![cause, why])
    }
}

fn size(bytes: u64) -> impl Display {
    ByteSize(bytes).display().si()
}
