//! Lends searches to questions, so that each reuses memory, and picks the width of their lanes.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::prepare::Prepared;
use crate::lanes::{Lane, Level};
use crate::map::Area;
use crate::model::{Model, Ranking, too_large};
use crate::search::{Attempt, Plan, Program, Search, Setback, Task};
use crate::shortcuts::Jumps;
use crate::support::{Budget, Error, Lease, Meter, Result};

pub(crate) struct Pool {
    pub budget: Arc<Budget>,
    pub level: Level,
    idle: Mutex<Vec<Box<dyn Idle>>>,
    /// The programs of all searches, idle or not, for other threads to share.
    programs: Mutex<Vec<Weak<dyn Any + Send + Sync>>>,
    /// The narrowest lanes still worth a try, as 0 to 2: for plain costs, for ranked ones, for landmarks and for surveys.
    pub narrowest: [AtomicU8; 4],
    /// The landmarks that a batch has made for itself. They only save the next one making them again.
    spare_landmarks: Mutex<Option<Arc<Prepared>>>,
    /// Has every search that may be surveyed be so, however small, and lose patience with that order after so many visits.
    #[cfg(test)]
    pub patience: Option<u64>,
}

/// The memory of an engine, which can wait for the next question.
pub(crate) trait Idle: Any + Send {
    /// Drops what is known of the map near an area.
    fn forget(&mut self, model: &Model, area: &Area);

    /// Lets go of what only the last question needed.
    fn rest(&mut self) {}
}

impl<T: Lane> Idle for Search<T> {
    fn forget(&mut self, model: &Model, area: &Area) {
        Search::forget(self, model, area);
    }

    fn rest(&mut self) {
        self.goals.guide = None;
    }
}

impl Idle for Jumps {
    fn forget(&mut self, model: &Model, area: &Area) {
        Jumps::forget(self, model.shape(), area);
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
    pub fn new(budget: Arc<Budget>) -> Pool {
        let (idle, programs, narrowest, spare_landmarks) = Default::default();
        Pool {
            budget,
            level: Level::fastest(),
            idle,
            programs,
            narrowest,
            spare_landmarks,
            #[cfg(test)]
            patience: None,
        }
    }

    /// The landmarks of an earlier batch, or else those that `find` gives.
    pub fn landmarks(&self, find: impl FnMut() -> Result<Prepared>) -> Result<Arc<Prepared>> {
        let spare = locked(&self.spare_landmarks).clone();
        let prepared = spare.map_or_else(|| self.making_room(find).map(Arc::new), Ok)?;
        *locked(&self.spare_landmarks) = Some(Arc::clone(&prepared));
        Ok(prepared)
    }

    /// For when the map has changed.
    pub fn drop_landmarks(&mut self) {
        *locked(&self.spare_landmarks) = None;
    }

    /// Memory that `fits`, from an earlier question or else `new`.
    pub fn lend<I: Idle, E>(
        &self,
        fits: impl Fn(&I) -> bool,
        new: impl FnOnce() -> Result<I, E>,
    ) -> Result<Loan<'_, I>, E> {
        let fits = |item: &dyn Any| item.downcast_ref().is_some_and(&fits);
        let kept: Option<Box<dyn Any>> = {
            let mut idle = locked(&self.idle);
            idle.iter().position(|item| fits(&**item)).map(|at| idle.swap_remove(at) as _)
        };
        let item = match kept.and_then(|item| item.downcast().ok()) {
            Some(item) => item,
            None => Box::new(new()?),
        };
        Ok(Loan { pool: self, item: Some(item) })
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
    ) -> Attempt<Loan<'_, Search<T>>> {
        let new = || -> Attempt<_> {
            let program = self.program(task.model, plan, meter)?;
            Ok(Search::new(task.model, program, self.level, Lease::new(&self.budget))?)
        };
        let mut search = self.lend(|search: &Search<T>| search.program.plan == plan, new)?;
        search.begin(task, meter)?;
        Ok(search)
    }

    /// A search that has finished `task`.
    pub fn search<T: Lane>(
        &self,
        plan: Plan,
        task: &Task<'_>,
        meter: &mut Meter<'_>,
    ) -> Attempt<Loan<'_, Search<T>>> {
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
            let spare =
                locked(&self.spare_landmarks).take_if(|spare| Arc::strong_count(spare) == 1);
            if had_idle || spare.is_some() {
                drop(spare);
                result = work();
            }
        }
        result
    }

    /// Frees what lies idle if most of the budget is in use.
    pub fn make_room(&self) {
        if self.budget.used() > self.budget.limit / 8 * 7 {
            locked(&self.idle).clear();
            *locked(&self.spare_landmarks) = None;
        }
    }

    /// See [`widening!`]. Once 32 bits have proved too narrow after some work, they are not tried again.
    pub fn widening<R>(
        &self,
        mut plan: Plan,
        mut attempt: impl FnMut(Plan, u8) -> Attempt<R>,
    ) -> Result<R> {
        let kind = 2 * usize::from(plan.relaxed.is_some())
            + usize::from(plan.ranking != Ranking::default());
        let narrowest = &self.narrowest[kind];
        // What only labels or tolls outgrow says nothing of the next question.
        let is_typical =
            plan.ranking.label_bits + plan.ranking.fine_bits + plan.ranking.leg_bits == 0;
        let mut width = if is_typical { narrowest } else { &self.narrowest[0] }.load(Relaxed);
        // How far a survey goes may hang on its lanes, and through it which of several best routes is found.
        let is_typical = is_typical && !plan.ranking.coarse;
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

/// An engine's memory, which returns to its pool when dropped.
pub(crate) struct Loan<'a, I: Idle> {
    pool: &'a Pool,
    item: Option<Box<I>>,
}

impl<I: Idle> Deref for Loan<'_, I> {
    type Target = I;

    fn deref(&self) -> &I {
        self.item.as_ref().expect("only dropping takes the item")
    }
}

impl<I: Idle> DerefMut for Loan<'_, I> {
    fn deref_mut(&mut self) -> &mut I {
        self.item.as_mut().expect("only dropping takes the item")
    }
}

impl<I: Idle> Drop for Loan<'_, I> {
    fn drop(&mut self) {
        if let Some(mut item) = self.item.take() {
            item.rest();
            locked(&self.pool.idle).push(item);
        }
    }
}
