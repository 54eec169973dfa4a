//! `warplight._core`, the native half of the Python package.
//!
//! It takes and gives plain values, which `python/warplight` names, documents and displays. Indices
//! count characters, as Python's do, and the interpreter's lock is released during long work.

#![cfg(feature = "extension")]

mod check;
mod explain;
mod highlight;
mod text;
mod tokens;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use warplight::{Class, Source};

use crate::text::Text;

#[pymodule]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("CLASSES", Class::ALL.iter().map(|class| class.name()).collect::<Vec<_>>())?;
    module.add_function(wrap_pyfunction!(check::check, module)?)?;
    module.add_function(wrap_pyfunction!(check::choose_edits, module)?)?;
    module.add_function(wrap_pyfunction!(explain::explain, module)?)?;
    module.add_function(wrap_pyfunction!(explain::suggestions, module)?)?;
    module.add_function(wrap_pyfunction!(highlight::highlight, module)?)?;
    module.add_function(wrap_pyfunction!(highlight::stylesheet, module)?)?;
    module.add_function(wrap_pyfunction!(tokens::tokens, module)?)?;
    module.add_function(wrap_pyfunction!(tokens::tiles, module)?)?;
    module.add_function(wrap_pyfunction!(decode, module)?)?;
    module.add_function(wrap_pyfunction!(detect, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}

#[pyfunction]
fn decode(file: &[u8]) -> PyResult<String> {
    Ok(Source::new(file).map_err(value_error)?.text().into_owned())
}

#[pyfunction]
fn detect(py: Python, text: Text, filename: Option<PathBuf>) -> &'static str {
    let code = text.as_str();
    py.detach(|| warplight::detect(filename.as_deref(), code.as_bytes()).name())
}

#[pyfunction]
fn run(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| warplight::run_command(arguments))
}

fn parse<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(value_error)
}

fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}
