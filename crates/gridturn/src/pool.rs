//! Lends searches to questions, so that each reuses memory, and picks the width of their lanes.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Cell;
use crate::error::{Error, Result};
use crate::lanes::{Lane, Level};
use crate::memory::Budget;
use crate::model::{Model, too_large};
use crate::rules::Minimize;
use crate::search::{Plan, Search, Task};
use crate::watch::Meter;

pub(crate) struct Pool {
    pub budget: Arc<Budget>,
    pub level: Level,
    idle: Mutex<Vec<Box<dyn Idle>>>,
    /// The narrowest lanes still worth a try, as 0 to 2: for plain costs, and for costs ranked with turns.
    pub narrowest: [AtomicU8; 2],
}

/// A search of any width that no question is using.
trait Idle: Any + Send {
    fn forget(&mut self, model: &Model, cell: Cell);
}

impl<T: Lane> Idle for Search<T> {
    fn forget(&mut self, model: &Model, cell: Cell) {
        Search::forget(self, model, cell);
    }
}

/// Evaluates `$attempt` with `$lane` as ever wider types, until it gives something other than `Ok(None)`.
macro_rules! widening {
    ($pool:expr, $plan:expr, $lane:ident => $attempt:expr) => {
        $pool.widening($plan, |width| match width {
            0 => {
                type $lane = i32;
                $attempt
            }
            1 => {
                type $lane = i64;
                $attempt
            }
            _ => {
                type $lane = i128;
                $attempt
            }
        })
    };
}
pub(crate) use widening;

impl Pool {
    pub fn new(max_memory: u64) -> Pool {
        Pool {
            budget: Budget::new(max_memory),
            level: Level::fastest(),
            idle: Mutex::default(),
            narrowest: Default::default(),
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<dyn Idle>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells every search that a cell has changed.
    pub fn forget(&mut self, model: &Model, cell: Cell) {
        self.idle().iter_mut().for_each(|search| search.forget(model, cell));
    }

    /// Drops every search, for when the prices have changed.
    pub fn reset(&mut self) {
        self.idle().clear();
        self.narrowest = Default::default();
    }

    /// A search that has run `task`, or `None` if lanes of this width are too narrow for it.
    pub fn search<T: Lane>(
        &self,
        model: &Model,
        plan: Plan,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Loan<'_, T>>> {
        let Some(mut search) = self.lend(model, plan)? else { return Ok(None) };
        Ok(search.run(model, task, meter)?.then_some(search))
    }

    fn lend<T: Lane>(&self, model: &Model, plan: Plan) -> Result<Option<Loan<'_, T>>> {
        let fits = |search: &dyn Any| {
            search.downcast_ref::<Search<T>>().is_some_and(|search| search.plan == plan)
        };
        let kept: Option<Box<dyn Any>> = {
            let mut idle = self.idle();
            idle.iter().position(|search| fits(&**search)).map(|at| idle.swap_remove(at) as _)
        };
        let search = match kept.and_then(|search| search.downcast().ok()) {
            Some(search) => Some(search),
            None => Search::new(model, plan, self.level, &self.budget)?.map(Box::new),
        };
        Ok(search.map(|search| Loan { pool: self, search: Some(search) }))
    }

    /// Runs `work`, and if memory ran out while some lay idle, frees that and runs it again.
    pub fn making_room<R>(&self, mut work: impl FnMut() -> Result<R>) -> Result<R> {
        let had_idle = !self.idle().is_empty();
        let mut result = work();
        if let Err(Error::Memory { .. }) = result {
            self.idle().clear();
            if had_idle {
                result = work();
            }
        }
        result
    }

    /// See [`widening!`]. Once 32 bits have proved too narrow, they are not tried again.
    pub fn widening<R>(
        &self,
        plan: Plan,
        mut attempt: impl FnMut(u8) -> Result<Option<R>>,
    ) -> Result<R> {
        let narrowest = &self.narrowest[usize::from(plan.minimize != Minimize::Cost)];
        for width in narrowest.load(Relaxed)..=2 {
            if let Some(answer) = self.making_room(|| attempt(width))? {
                // The widest lanes are too slow to keep for the sake of one question.
                narrowest.fetch_max(width.min(1), Relaxed);
                return Ok(answer);
            }
            self.idle().clear();
        }
        Err(too_large())
    }
}

/// A search that returns to its pool when dropped.
pub(crate) struct Loan<'a, T: Lane> {
    pool: &'a Pool,
    search: Option<Box<Search<T>>>,
}

impl<T: Lane> Deref for Loan<'_, T> {
    type Target = Search<T>;

    fn deref(&self) -> &Search<T> {
        self.search.as_ref().expect("only dropping takes the search")
    }
}

impl<T: Lane> DerefMut for Loan<'_, T> {
    fn deref_mut(&mut self) -> &mut Search<T> {
        self.search.as_mut().expect("only dropping takes the search")
    }
}

impl<T: Lane> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        self.pool.idle().extend(self.search.take().map(|search| search as _));
    }
}
