//! The Python package beside Pygments, inside one interpreter.

use std::path::Path;

use anyhow::Result;

use super::measure;
use super::table::{self, Target};
use crate::conformance::publishing::python::{self, Environment};
use crate::corpus::Language;
use crate::{process, workspace};

pub fn run(_warplight: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let wheel = python::build_wheel(&mut python::maturin()?, scratch.path())?;
    let environment = Environment::with_tools(&wheel)?;
    for (language, peer) in
        [(Language::Cuda, "cuda"), (Language::OpenCl, "c"), (Language::Ptx, "ptx")]
    {
        let sample = language.sample()?;
        let size = measure::megabytes(&sample)?;
        let mut script = environment.python();
        script.arg(workspace::root().join("xtask/publishing/speed.py"));
        let output = process::stdout(script.arg(&sample).args([language.name(), peer]))?;
        let [html, their_html, lexer, their_lexer] = measure::figures(&output)?;

        table::heading(&format!("From Python, on {size:.1} MB of {}", language.name()));
        table::figure("warplight.highlight", size / html, "MB/s");
        table::figure("Pygments to HTML", size / their_html, "MB/s");
        table::figure("our Pygments lexer", size / lexer, "MB/s");
        table::figure("Pygments's own lexer", size / their_lexer, "MB/s");
        table::judged("speed to HTML", their_html / html, "times", Target::AtLeast(50.0));
        table::judged("speed of the lexer", their_lexer / lexer, "times", Target::AtLeast(3.0));
    }
    Ok(())
}
