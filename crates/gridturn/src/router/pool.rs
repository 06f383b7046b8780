//! Lends searches to questions, so that each reuses memory, and picks the width of their lanes.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::lanes::{Lane, Level};
use crate::map::Area;
use crate::model::{Model, Ranking, too_large};
use crate::search::{Attempt, Plan, Program, Search, Setback, Task};
use crate::support::{Budget, Error, Lease, Meter, Result};

pub(crate) struct Pool {
    pub budget: Arc<Budget>,
    pub level: Level,
    idle: Mutex<Vec<Box<dyn Idle>>>,
    /// The programs of all searches, idle or not, for other threads to share.
    programs: Mutex<Vec<Weak<dyn Any + Send + Sync>>>,
    /// The narrowest lanes still worth a try, as 0 to 2: for plain costs, and for ranked ones.
    pub narrowest: [AtomicU8; 2],
}

/// A search of any width that no question is using.
trait Idle: Any + Send {
    fn forget(&mut self, model: &Model, area: &Area);
}

impl<T: Lane> Idle for Search<T> {
    fn forget(&mut self, model: &Model, area: &Area) {
        Search::forget(self, model, area);
    }
}

/// Evaluates `$attempt` with `$lane` as ever wider types and `$plan` with ever more room, until it has no [`Setback`].
macro_rules! widening {
    ($pool:expr, $plan:ident, $lane:ident => $attempt:expr) => {
        $pool.widening($plan, |$plan, width| match width {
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

fn locked<T>(values: &Mutex<T>) -> MutexGuard<'_, T> {
    values.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub fn new(max_memory: u64) -> Pool {
        let (idle, programs, narrowest) = Default::default();
        Pool { budget: Budget::new(max_memory), level: Level::fastest(), idle, programs, narrowest }
    }

    /// Tells every search that an area has changed.
    pub fn forget(&mut self, model: &Model, area: &Area) {
        locked(&self.idle).iter_mut().for_each(|search| search.forget(model, area));
    }

    /// Drops every search, for when the prices have changed.
    pub fn reset(&mut self) {
        locked(&self.idle).clear();
        self.narrowest = Default::default();
    }

    /// A search that has begun `task`.
    pub fn begin<T: Lane>(
        &self,
        plan: Plan,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Attempt<Loan<'_, T>> {
        let fits = |search: &dyn Any| {
            search.downcast_ref::<Search<T>>().is_some_and(|search| search.program.plan == plan)
        };
        let kept: Option<Box<dyn Any>> = {
            let mut idle = locked(&self.idle);
            idle.iter().position(|search| fits(&**search)).map(|at| idle.swap_remove(at) as _)
        };
        let search = match kept.and_then(|search| search.downcast().ok()) {
            Some(search) => search,
            None => Box::new(Search::new(
                task.model,
                self.program(task.model, plan, meter)?,
                self.level,
                Lease::new(&self.budget),
            )?),
        };
        let mut search = Loan { pool: self, search: Some(search) };
        search.begin(task, meter)?;
        Ok(search)
    }

    /// A search that has finished `task`.
    pub fn search<T: Lane>(
        &self,
        plan: Plan,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Attempt<Loan<'_, T>> {
        let mut search = self.begin(plan, task, meter)?;
        search.finish(task, meter)?;
        Ok(search)
    }

    fn program<T: Lane>(
        &self,
        model: &Model,
        plan: Plan,
        meter: &mut Meter<'_>,
    ) -> Attempt<Arc<Program<T>>> {
        let known = |program: &Weak<dyn Any + Send + Sync>| {
            program.upgrade()?.downcast::<Program<T>>().ok()
        };
        if let Some(program) =
            locked(&self.programs).iter().filter_map(known).find(|program| program.plan == plan)
        {
            return Ok(program);
        }
        let program = Arc::new(Program::new(model, plan, Lease::new(&self.budget), meter)?);
        let mut programs = locked(&self.programs);
        programs.retain(|program| program.strong_count() > 0);
        programs.push(Arc::downgrade(&program) as _);
        Ok(program)
    }

    /// Runs `work`, and if memory ran out while some lay idle, frees that and runs it again.
    pub fn making_room<R>(&self, mut work: impl FnMut() -> Result<R>) -> Result<R> {
        let had_idle = !locked(&self.idle).is_empty();
        let mut result = work();
        if let Err(Error::Memory { .. }) = result {
            locked(&self.idle).clear();
            if had_idle {
                result = work();
            }
        }
        result
    }

    /// Frees what lies idle if that is most of the budget.
    pub fn make_room_for_edit(&self) {
        if self.budget.used() > self.budget.limit / 8 * 7 {
            locked(&self.idle).clear();
        }
    }

    /// See [`widening!`]. Once 32 bits have proved too narrow after some work, they are not tried again.
    pub fn widening<R>(
        &self,
        mut plan: Plan,
        mut attempt: impl FnMut(Plan, u8) -> Attempt<R>,
    ) -> Result<R> {
        let narrowest = &self.narrowest[usize::from(plan.ranking != Ranking::default())];
        // What only labels or tolls outgrow says nothing of the next question.
        let is_typical =
            plan.ranking.label_bits + plan.ranking.fine_bits + plan.ranking.leg_bits == 0;
        let mut width = if is_typical { narrowest } else { &self.narrowest[0] }.load(Relaxed);
        while width <= 2 {
            let outcome = self.making_room(|| match attempt(plan, width) {
                Err(Setback::Failed(error)) => Err(error),
                outcome => Ok(outcome),
            });
            match outcome? {
                Ok(answer) => {
                    // The widest lanes are too slow to keep for the sake of one question.
                    narrowest.fetch_max(width.min(is_typical.into()), Relaxed);
                    return Ok(answer);
                }
                Err(Setback::Crowded) => plan.ranking.more_bits += 8,
                Err(_) => width += 1,
            }
            if is_typical {
                locked(&self.idle).clear();
            }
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
        locked(&self.pool.idle).extend(self.search.take().map(|search| search as _));
    }
}
