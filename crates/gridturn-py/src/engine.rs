//! One router for many threads.
//!
//! A question works on the router as it was when the question began, and holds no lock. An edit that
//! finds a question under way leaves it that router and goes on with a copy. A readers-writer lock
//! would save the copy, but a progress callback that edits, or that asks while another thread waits
//! to edit, would then wait for itself. No lock here is held while the interpreter is taken.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridturn::{Error, Grid, Router, Watch};

pub struct Engine {
    router: Mutex<Arc<Router>>,
}

impl Engine {
    pub fn new(router: Router) -> Engine {
        Engine { router: Mutex::new(Arc::new(router)) }
    }

    pub fn current(&self) -> Arc<Router> {
        Arc::clone(&lock(&self.router))
    }

    /// Prepares a copy, since the watch takes the interpreter. An edit made meanwhile wins over it.
    pub fn prepare(&self, watch: &Watch) -> Result<(), Error> {
        let before = self.current();
        if !before.is_prepared() {
            let mut copy = Router::clone(&before);
            copy.prepare_watched(watch)?;
            let mut router = lock(&self.router);
            if Arc::ptr_eq(&router, &before) {
                *router = Arc::new(copy);
            }
        }
        Ok(())
    }

    /// Makes a change, and brings `mirror` up to date with it.
    pub fn edit(
        &self,
        mirror: &Mutex<Grid>,
        change: impl FnOnce(&mut Router) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut router = lock(&self.router);
        // While the mirror shared the cells, each edit would copy them all.
        let mut mirror = lock(mirror);
        *mirror = Grid::new(1, 1)?;
        let result = change(Arc::make_mut(&mut router));
        *mirror = router.grid().clone();
        result
    }
}

/// To ask the system takes sixty times as long as to build a small router, so a recent answer will do.
pub fn available_memory() -> u64 {
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    let recent = lock(&LAST).filter(|(asked, _)| asked.elapsed() < Duration::from_millis(20));
    let answer = recent.unwrap_or_else(|| (Instant::now(), gridturn_io::available_memory()));
    *lock(&LAST) = Some(answer);
    answer.1
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
