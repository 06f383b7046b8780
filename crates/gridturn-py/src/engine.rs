//! One router for many threads.
//!
//! A question works on the router as it was when the question began, and holds no lock. An edit that
//! finds a question under way leaves it that router and goes on with a copy. A readers-writer lock
//! would save the copy, but a progress callback that edits, or that asks while another thread waits
//! to edit, would then wait for itself. No lock here is held while the interpreter is taken.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridturn::{Error, Grid, Router, Rules};

pub struct Engine {
    router: Mutex<Arc<Router>>,
    budget: u64,
}

impl Engine {
    pub fn new(grid: Grid, rules: Rules, budget: Option<u64>) -> Result<Engine, Error> {
        let budget = budget.unwrap_or_else(available_memory);
        Ok(Engine { router: Mutex::new(build(grid, rules, budget)?), budget })
    }

    pub fn current(&self) -> Arc<Router> {
        Arc::clone(&lock(&self.router))
    }

    /// Makes a change, and brings `mirror` up to date with it.
    pub fn edit(
        &self,
        mirror: &Mutex<Grid>,
        change: impl FnOnce(&mut Router) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut router = lock(&self.router);
        if Arc::get_mut(&mut router).is_none() {
            *router = build(router.grid().clone(), router.rules().clone(), self.budget)?;
        }
        // While the mirror shared the cells, each edit would copy them all.
        let mut mirror = lock(mirror);
        *mirror = Grid::new(1, 1)?;
        let result = change(Arc::get_mut(&mut router).expect("nobody else has the router"));
        *mirror = router.grid().clone();
        result
    }
}

fn build(grid: Grid, rules: Rules, budget: u64) -> Result<Arc<Router>, Error> {
    Ok(Arc::new(Router::new(grid, rules)?.with_max_memory(budget)))
}

/// To ask the system takes sixty times as long as to build a small router, so a recent answer will do.
fn available_memory() -> u64 {
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    let recent = lock(&LAST).filter(|(asked, _)| asked.elapsed() < Duration::from_millis(20));
    let answer = recent.unwrap_or_else(|| (Instant::now(), gridturn_io::available_memory()));
    *lock(&LAST) = Some(answer);
    answer.1
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
