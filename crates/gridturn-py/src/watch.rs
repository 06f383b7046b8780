//! Ctrl-C and progress callbacks, for work that runs without the interpreter.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use gridturn::{Progress, Watch};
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
    fn hear(&self, progress: Progress) -> ControlFlow<()> {
        if let Some(total) = progress.total() {
            self.total.get_or_init(|| total);
        }
        // Only the caller's thread can see a signal, and the library keeps reporting on it.
        // A callback thus never needs to be thread-safe.
        if thread::current().id() != self.caller {
            return ControlFlow::Continue(());
        }
        let mut state = lock(&self.state);
        if state.raised.is_none() && Instant::now() >= state.due {
            let (done, total) = (progress.done(), progress.total());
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

/// Does work without the interpreter, under a watch that a signal or the callback can stop by raising.
pub fn watched<T: Send>(
    py: Python<'_>,
    callback: Option<Callback>,
    work: impl FnOnce(Watch) -> Result<T, gridturn::Error> + Send,
) -> PyResult<T> {
    let due = Instant::now() + if callback.is_some() { Duration::ZERO } else { INTERVAL };
    let state = Mutex::new(State { due, told: 0, raised: None });
    let (caller, total) = (thread::current().id(), OnceLock::new());
    let listener = Arc::new(Listener { callback, caller, total, state });
    let ear = Arc::clone(&listener);
    let result = detached(py, || work(Watch::new(move |progress| ear.hear(progress))))?;
    let mut state = lock(&listener.state);
    let answer = state.raised.take().map_or(result.or_raise(), Err)?;
    if let Some(&total) = listener.total.get().filter(|&&total| state.told < total) {
        listener.report(py, total, Some(total))?;
    }
    Ok(answer)
}
