//! Allocation that fails with an error, and the budget that a router's work draws on.

use std::collections::TryReserveError;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Error, Result};

fn refused<T>(len: usize) -> Error {
    Error::Memory { needed: (len as u64).saturating_mul(size_of::<T>() as u64), budget: None }
}

/// Like `vec![value; len]`, with an error in place of an abort.
pub(crate) fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| refused::<T>(len))?;
    values.resize(len, value);
    Ok(values)
}

/// A vector of zeros, whose pages the system supplies only as they are touched.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| refused::<T>(len))
}

/// Like `to_vec`, with an error in place of an abort.
pub(crate) fn copied<T: Clone>(values: &[T]) -> Result<Vec<T>> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(values.len()).map_err(|_| refused::<T>(values.len()))?;
    copy.extend_from_slice(values);
    Ok(copy)
}

/// Like `Arc::make_mut`, with an error where the copy of shared values does not fit.
pub(crate) fn unshared<T: Clone>(values: &mut Arc<Vec<T>>) -> Result<&mut [T]> {
    if Arc::get_mut(values).is_none() {
        *values = Arc::new(copied(values)?);
    }
    Ok(Arc::make_mut(values).as_mut_slice())
}

/// The bytes that all the work of one router may hold at once.
#[derive(Debug)]
pub(crate) struct Budget {
    pub limit: u64,
    used: AtomicU64,
}

impl Budget {
    pub fn new(limit: u64) -> Arc<Budget> {
        let used = AtomicU64::new(0);
        Arc::new(Budget { limit, used })
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    /// Fails where `bytes` could not be had even with nothing else held.
    pub fn admit(&self, bytes: u64) -> Result<()> {
        match bytes <= self.limit {
            true => Ok(()),
            false => Err(Error::Memory { needed: bytes, budget: Some(self.limit) }),
        }
    }
}

/// A share of a budget, which goes back when it is dropped.
pub(crate) struct Lease {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Lease {
    pub fn new(budget: &Arc<Budget>) -> Lease {
        Lease { budget: Arc::clone(budget), bytes: 0 }
    }

    /// A new lease on the same budget.
    pub fn another(&self) -> Lease {
        Lease::new(&self.budget)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Accounts for `len` more values of type `T`.
    pub fn take<T>(&mut self, len: usize) -> Result<()> {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
        self.budget.admit(bytes)?;
        self.bytes += bytes;
        let total = self.budget.used.fetch_add(bytes, Relaxed).saturating_add(bytes);
        self.budget.admit(total).inspect_err(|_| self.release(bytes))
    }

    pub fn filled<T: Clone>(&mut self, len: usize, value: T) -> Result<Vec<T>> {
        self.take::<T>(len)?;
        filled(len, value).map_err(|_| self.refusal())
    }

    pub fn zeroed<T: bytemuck::Zeroable>(&mut self, len: usize) -> Result<Vec<T>> {
        self.take::<T>(len)?;
        zeroed(len).map_err(|_| self.refusal())
    }

    /// An empty vector with room for `len` values.
    pub fn with_capacity<T>(&mut self, len: usize) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.make_room(&mut values, len)?;
        Ok(values)
    }

    pub fn collect<T>(&mut self, items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
        let mut items = items.into_iter();
        let mut values = self.with_capacity(items.size_hint().0)?;
        items.try_for_each(|item| self.push(&mut values, item))?;
        Ok(values)
    }

    /// Replaces what a vector of this lease holds.
    #[inline]
    pub fn refill<T>(
        &mut self,
        values: &mut Vec<T>,
        items: impl ExactSizeIterator<Item = T>,
    ) -> Result<()> {
        values.clear();
        self.make_room(values, items.len())?;
        values.extend(items);
        Ok(())
    }

    /// Frees a vector that came from this lease.
    pub fn give_back<T>(&mut self, values: Vec<T>) {
        self.release((values.capacity() * size_of::<T>()) as u64);
    }

    pub fn release(&mut self, bytes: u64) {
        self.bytes -= bytes;
        self.budget.used.fetch_sub(bytes, Relaxed);
    }

    /// Accounts for `more` values of type `T`, and has a collection make room for them.
    pub fn reserve<T>(
        &mut self,
        more: usize,
        make_room: impl FnOnce(usize) -> Result<(), TryReserveError>,
    ) -> Result<()> {
        self.take::<T>(more)?;
        make_room(more).map_err(|_| self.refusal())
    }

    /// Appends to a vector that grows only through this lease.
    #[inline]
    pub fn push<T>(&mut self, values: &mut Vec<T>, value: T) -> Result<()> {
        self.make_room(values, 1)?;
        values.push(value);
        Ok(())
    }

    /// Makes room for `more` values in such a vector.
    #[inline]
    pub fn make_room<T>(&mut self, values: &mut Vec<T>, more: usize) -> Result<()> {
        let spare = values.capacity() - values.len();
        if spare < more {
            let growth = (more - spare).max(values.capacity());
            self.reserve::<T>(growth, |growth| values.try_reserve_exact(spare + growth))?;
        }
        Ok(())
    }

    /// The bytes that all leases on the budget hold, and the most that they may.
    pub fn used_and_limit(&self) -> (u64, u64) {
        (self.budget.used.load(Relaxed), self.budget.limit)
    }

    /// The error for an allocation that the budget allowed and the system did not.
    pub fn refusal(&self) -> Error {
        Error::Memory { needed: self.budget.used.load(Relaxed), budget: None }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
