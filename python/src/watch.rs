//! The calls back into Python while a job runs without the GIL.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use caniwin::{Error, ErrorKind, Function, Progress};
use pyo3::prelude::*;

use crate::reply;

/// Keeps the exception that has stopped a job, to be raised once the job has wound down.
#[derive(Clone, Default)]
pub struct Watch {
    raised: Arc<Mutex<Option<PyErr>>>,
}

impl Watch {
    /// A heartbeat that runs Python's signal handlers, so Ctrl-C is noticed, and tells `observer`.
    pub fn heartbeat(
        &self,
        observer: Py<PyAny>,
    ) -> impl Fn(Option<Progress>) -> ControlFlow<()> + use<> {
        let watch = self.clone();
        let began = Instant::now();
        move |progress| {
            let report = match progress {
                Some(Progress { done, total, unit, .. }) => (done, total, unit),
                None => (began.elapsed().as_secs(), None, "seconds"),
            };
            let beat = |py: Python| {
                py.check_signals()?;
                observer.call1(py, report).map(drop)
            };
            watch.call(beat).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        }
    }

    /// `function` takes the JSON of its inputs' names and values, and returns an integer.
    pub fn candidate(&self, function: Py<PyAny>) -> Function {
        let watch = self.clone();
        Function::new(move |inputs| {
            let claimed = watch.call(|py| function.call1(py, (reply::json(&inputs),))?.extract(py));
            claimed.ok_or_else(|| Error::new(ErrorKind::Cancelled, "the function has failed"))
        })
    }

    /// Fails with the exception, if there was one.
    pub fn finish(self) -> PyResult<()> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }

    /// `None` after an exception, or while the interpreter shuts down.
    fn call<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        let keep = |exception| {
            self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(exception);
        };
        Python::try_attach(call)?.map_err(keep).ok()
    }
}
