//! Ctrl-C and progress callbacks, for work that runs without the interpreter.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use gridturn::{Error, Watch};
use pyo3::prelude::*;

use crate::engine::lock;
use crate::error::{OrRaise, detached, wrong_type};

/// To take the interpreter from a busy thread takes 5 ms, so it must be rare.
const INTERVAL: Duration = Duration::from_millis(100);

/// A `progress=` argument.
pub struct Callback(Py<PyAny>);

impl<'py> FromPyObject<'_, 'py> for Callback {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Callback> {
        match value.is_callable() {
            true => Ok(Callback(value.to_owned().unbind())),
            false => Err(wrong_type(&value, "progress= is a function of (done, total)")),
        }
    }
}

struct Listener {
    callback: Option<Callback>,
    caller: ThreadId,
    /// The size of a batch. Other threads may finish one before the caller's has heard of it.
    total: OnceLock<u64>,
    state: Mutex<State>,
}

struct State {
    due: Instant,
    /// The work done at the last report.
    told: u64,
    raised: Option<PyErr>,
}

impl Listener {
    fn hear(&self, done: u64, total: Option<u64>) -> ControlFlow<()> {
        if let Some(total) = total {
            self.total.get_or_init(|| total);
        }
        // Only the caller's thread can see a signal, and the library keeps reporting on it.
        // A callback thus never needs to be thread-safe.
        if thread::current().id() != self.caller {
            return ControlFlow::Continue(());
        }
        let mut state = lock(&self.state);
        if state.raised.is_none() && Instant::now() >= state.due {
            match Python::try_attach(|py| self.report(py, done, total)) {
                Some(result) => state.raised = result.err(),
                // The interpreter is shutting down.
                None => return ControlFlow::Break(()),
            }
            state.due = Instant::now() + INTERVAL;
            state.told = done;
        }
        if state.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn report(&self, py: Python<'_>, done: u64, total: Option<u64>) -> PyResult<()> {
        py.check_signals()?;
        self.callback.iter().try_for_each(|callback| callback.0.call1(py, (done, total)).map(drop))
    }
}

/// Ctrl-C and the callback, over a call that may have several stretches of work.
#[derive(Clone)]
pub struct Watcher(Arc<Listener>);

impl Watcher {
    pub fn new(callback: Option<Callback>) -> Watcher {
        let due = Instant::now() + if callback.is_some() { Duration::ZERO } else { INTERVAL };
        let state = Mutex::new(State { due, told: 0, raised: None });
        let (caller, total) = (thread::current().id(), OnceLock::new());
        Watcher(Arc::new(Listener { callback, caller, total, state }))
    }

    pub fn watch(&self) -> Watch {
        let listener = Arc::clone(&self.0);
        Watch::new(move |progress| listener.hear(progress.done(), progress.total()))
    }

    /// The watch on a part of a batch, which follows so many of its jobs.
    pub fn watch_part(&self, before: usize, total: usize) -> Watch {
        let listener = Arc::clone(&self.0);
        Watch::new(move |part| listener.hear(before as u64 + part.done(), Some(total as u64)))
    }

    /// The watch on work that comes before a batch, and does none of its jobs.
    pub fn watch_before(&self, total: usize) -> Watch {
        let listener = Arc::clone(&self.0);
        Watch::new(move |_| listener.hear(0, Some(total as u64)))
    }

    /// Does work without the interpreter. What a signal or the callback raised takes the place of its result.
    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        let result = detached(py, work)?;
        lock(&self.0.state).raised.take().map_or(Ok(result), Err)
    }

    /// Tells the callback that a batch is done, unless it has heard so.
    pub fn finish(&self, py: Python<'_>) -> PyResult<()> {
        let told = lock(&self.0.state).told;
        let untold = self.0.total.get().filter(|&&total| told < total);
        untold.map_or(Ok(()), |&total| self.0.report(py, total, Some(total)))
    }
}

/// Does work without the interpreter, under a watch that a signal or the callback can stop by raising.
pub fn watched<T: Send>(
    py: Python<'_>,
    callback: Option<Callback>,
    work: impl FnOnce(Watch) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let watcher = Watcher::new(callback);
    let answer = watcher.run(py, || work(watcher.watch()))?.or_raise()?;
    watcher.finish(py).map(|()| answer)
}

/// Does work on a thread of its own, and stops waiting for it if a signal raises.
///
/// It is for work that no watch reaches, such as reading, which is spent in other people's decoders and
/// in the system. The work changes nothing, so it may safely run to its end unheard.
pub fn abandonable<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = channel();
    let worker = thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(INTERVAL)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                return detached(py, || resume_unwind(worker.join().err().unwrap_or(Box::new(()))));
            }
        }
    }
}
