//! Progress reports and cancellation.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Error, Result};

/// A callback that hears how long work is going, and may cancel it.
///
/// It is called every few milliseconds of work, possibly from several threads. To break is to
/// cancel: the call then returns [`Error::Cancelled`], and the router stays usable.
///
/// ```
/// use std::ops::ControlFlow;
/// use std::time::Instant;
///
/// let started = Instant::now();
/// let one_second = gridturn::Watch::new(move |_| match started.elapsed().as_secs() {
///     0 => ControlFlow::Continue(()),
///     _ => ControlFlow::Break(()),
/// });
/// let query = gridturn::Query::new().watch(one_second);
/// ```
#[derive(Clone, Default)]
pub struct Watch(Option<Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>>);

impl Watch {
    /// A watch that calls `callback`. The default watch does nothing.
    pub fn new(callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Watch {
        Watch(Some(Arc::new(callback)))
    }

    /// What a [`Meter`] reports to.
    pub(crate) fn listener(&self) -> impl Fn(u64) -> Result<()> {
        |done| self.report(done, None)
    }

    /// Tells the callback how far some work of your own has come. It fails if that asks to stop.
    pub fn report(&self, done: u64, total: Option<u64>) -> Result<()> {
        match self.0.as_ref().map(|callback| callback(Progress { done, total })) {
            Some(ControlFlow::Break(())) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}

/// How far some work has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    done: u64,
    total: Option<u64>,
}

impl Progress {
    /// The units of work done: queries or fields in a batch, and otherwise the engine's own.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// The units in all, where that is known beforehand.
    pub fn total(&self) -> Option<u64> {
        self.total
    }
}

/// Counts the work of one question, and reports it to a watch now and then.
pub(crate) struct Meter<'a> {
    report: &'a dyn Fn(u64) -> Result<()>,
    pub done: u64,
    /// The effort until the last report, and since.
    reported: u64,
    effort: usize,
}

/// The effort between two reports. A unit of effort takes some tens of nanoseconds.
const REPORT_EVERY: usize = 1 << 16;

impl<'a> Meter<'a> {
    pub fn new(report: &'a dyn Fn(u64) -> Result<()>) -> Meter<'a> {
        Meter { report, done: 0, reported: 0, effort: 0 }
    }

    /// All the effort so far.
    pub fn effort(&self) -> u64 {
        self.reported + self.effort as u64
    }

    /// Counts one unit of work that took about `effort`.
    #[inline]
    pub fn count(&mut self, effort: usize) -> Result<()> {
        self.done += 1;
        self.spend(effort)
    }

    /// Lets the watch cancel work that the statistics do not count.
    #[inline]
    pub fn spend(&mut self, effort: usize) -> Result<()> {
        self.effort += effort;
        if self.effort < REPORT_EVERY {
            return Ok(());
        }
        (self.reported, self.effort) = (self.effort(), 0);
        (self.report)(self.done)
    }
}
