//! Spreads independent jobs over threads.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::watch::Watch;
use super::{Error, Result};

/// How `routes` spreads its queries.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Batch {
    pub(crate) threads: usize,
    pub(crate) watch: Watch,
    pub(crate) prepares: Option<bool>,
}

impl Batch {
    /// A batch on every core.
    pub fn new() -> Batch {
        Batch::default()
    }

    /// Uses at most this many threads; 0 means one for each core.
    pub fn threads(mut self, threads: usize) -> Batch {
        self.threads = threads;
        self
    }

    /// Reports the queries done to `watch`, which may cancel the rest.
    pub fn watch(mut self, watch: Watch) -> Batch {
        self.watch = watch;
        self
    }

    /// Says whether [`routes`](crate::Router::routes) prepares for the batch, where it would otherwise judge by the queries.
    ///
    /// For many queries in parts, ask [`is_worth_preparing`](crate::Router::is_worth_preparing) once and give each part the answer.
    /// The routes then do not depend on where the parts are cut. A router that has been prepared stays so.
    pub fn prepare(mut self, prepares: bool) -> Batch {
        self.prepares = Some(prepares);
        self
    }

    /// Runs `work` on each job, with a function for it to poll. The first error stops the rest.
    ///
    /// The calling thread works too, and goes on reporting while it waits for the others: a watch
    /// may be able to notice an interrupt only there.
    pub(crate) fn spread<J>(
        &self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(J, &dyn Fn() -> Result<()>) -> Result<()> + Sync,
    ) -> Result<()> {
        let total = jobs.len();
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let threads = match self.threads {
            _ if total <= 1 => 1,
            0 => cores(),
            threads @ (1 | 2) => threads,
            // Each thread holds a search, so many more than the cores only cost memory.
            threads => threads.min(2 * cores()),
        };
        let (jobs, failure) = (Mutex::new(jobs), Mutex::new(None));
        let (done, stopped, helpers) =
            (AtomicU64::new(0), AtomicBool::new(false), AtomicUsize::new(0));
        let poll = || match stopped.load(SeqCst) {
            true => Err(Error::Cancelled),
            false => self.watch.report(done.load(SeqCst), Some(total as u64)),
        };
        let note = |result: Result<()>| {
            if let Err(error) = result {
                failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                stopped.store(true, SeqCst);
            }
        };
        let drain = || {
            let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some(job) = next().filter(|_| !stopped.load(SeqCst)) {
                note(work(job, &poll).and_then(|()| {
                    done.fetch_add(1, SeqCst);
                    poll()
                }));
            }
        };
        let caller = thread::current();
        thread::scope(|scope| {
            let help = || {
                drain();
                helpers.fetch_add(1, SeqCst);
                caller.unpark();
            };
            // If the system refuses a thread, the others do its share.
            let spawned = (1..threads.min(total))
                .map_while(|_| thread::Builder::new().spawn_scoped(scope, help).ok());
            let spawned: Vec<_> = spawned.collect();
            drain();
            while helpers.load(SeqCst) < spawned.len()
                && !spawned.iter().all(|helper| helper.is_finished())
            {
                note(poll());
                thread::park_timeout(Duration::from_millis(10));
            }
        });
        failure.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)
    }
}
