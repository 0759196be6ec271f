//! `caniwin._core`: requests as JSON in, responses as JSON out. `caniwin/_core.pyi` has the types.

mod locked_file;
mod reply;
mod session;
mod watch;

use std::panic::{self, AssertUnwindSafe};

use caniwin::{Error, ErrorKind, Request, Result};
use serde_json::{Map, Value, json};

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use caniwin::request::Subject;
    use caniwin::{Budget, Engine};
    use pyo3::prelude::*;
    use serde_json::json;

    #[pymodule_export]
    use super::locked_file::LockedFile;
    #[pymodule_export]
    use super::reply::Failure;
    #[pymodule_export]
    use super::session::Session;
    use super::{parse_request, reply, without_panic};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The command line, which takes over the process.
    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| caniwin::cli::run(arguments.into_iter()))
    }

    /// The bytes in a size such as `512MiB`.
    #[pyfunction]
    fn parse_size(text: &str) -> Option<u64> {
        caniwin::cli::parse_size(text).ok()
    }

    /// The names that the setting `engine` takes.
    #[pyfunction]
    fn engines() -> Vec<&'static str> {
        Engine::NAMED.map(|(name, _)| name).into()
    }

    /// The keys of a command's request, but for those that say what it is about.
    #[pyfunction]
    fn options_of(command: &str) -> PyResult<Vec<String>> {
        let request =
            parse_request(&json!({"command": command}).to_string()).map_err(reply::failure)?;
        let (own, shared) = (json!(request), json!(Subject::default()));
        let keys = own.as_object().into_iter().flat_map(|object| object.keys());
        Ok(keys.filter(|&key| key != "command" && shared.get(key).is_none()).cloned().collect())
    }

    /// The same request, holding the text of each file that it names.
    #[pyfunction]
    fn with_files(py: Python, request: &str) -> PyResult<String> {
        let fill = || {
            let mut request = parse_request(request)?;
            request.fill_files(&Budget::default(), |name, most| caniwin::read_file(name, most))?;
            Ok(reply::json(&request))
        };
        py.detach(|| without_panic(fill)).map_err(reply::failure)
    }

    /// Writes a file whole or not at all.
    #[pyfunction]
    fn write_file(py: Python, path: PathBuf, bytes: &[u8]) -> PyResult<()> {
        py.detach(|| caniwin::write_file(path, bytes)).map_err(reply::failure)
    }
}

fn parse_request(json: &str) -> Result<Request> {
    serde_json::from_str(json).map_err(|cause| {
        Error::new(ErrorKind::Input, bad_option(json).unwrap_or_else(|| cause.to_string()))
    })
}

/// Serde can't name the key at fault in a tagged object, so each is tried alone.
fn bad_option(json: &str) -> Option<String> {
    let options: Map<String, Value> = serde_json::from_str(json).ok()?;
    options.iter().find_map(|(key, value)| {
        let alone = json!({"command": options.get("command")?, key: value});
        let cause = serde_json::from_value::<Request>(alone).err()?;
        Some(format!("option {key}: {cause}"))
    })
}

/// PyO3's own exception for a panic would get past `except Exception`.
fn without_panic<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| {
        Err(Error::new(ErrorKind::System, "a fault in caniwin: standard error says where"))
    })
}
