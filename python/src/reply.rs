//! A response in the plain forms that Python gets.

use caniwin::Error;
use caniwin::request::Column;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;

pyo3::create_exception!(_core, Failure, PyException, "Holds the JSON of an error.");

pub fn failure(error: Error) -> PyErr {
    Failure::new_err(json(&error))
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is text")
}

/// Becomes a dictionary.
#[derive(IntoPyObject)]
pub struct Reply {
    pub json: String,
    pub text: String,
    pub file: Option<Vec<u8>>,
    pub columns: Vec<PackedColumn>,
    /// Whether it, or any of its rows, ran out of budget.
    pub cut_short: bool,
}

/// Its integers are little-endian.
pub struct PackedColumn {
    pub name: String,
    pub column: Column,
}

impl<'py> IntoPyObject<'py> for PackedColumn {
    type Target = PyDict;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let packed = PyDict::new(py);
        packed.set_item("name", self.name)?;
        packed.set_item("entries", self.column.entries())?;
        packed.set_item("width", self.column.width())?;
        packed.set_item("labels", json(&self.column.labels().collect::<Vec<_>>()))?;
        let missing = self.column.missing().iter().flat_map(|row| row.to_le_bytes());
        packed.set_item("missing", missing.collect::<Vec<u8>>())?;
        Ok(packed)
    }
}
