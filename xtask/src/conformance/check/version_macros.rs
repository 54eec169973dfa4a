//! Whether each of the toolkit's headers brings a version macro, as real preprocessors have it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{Verdict, verdicts};
use crate::{process, tools, workspace};

const MACROS: [&str; 3] = ["CUDA_VERSION", "CUDART_VERSION", "__CUDACC_VER_MAJOR__"];
const HEADERS: &str = "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_fp16.h cuda_bf16.h \
                       cuComplex.h driver_types.h vector_types.h library_types.h cudaTypedefs.h";

pub fn run(warplight: &Path) -> Result<()> {
    tools::debian(&["g++"])?;
    let toolkit = tools::newest_toolkit()?;
    let cases: Vec<_> =
        HEADERS.split(' ').flat_map(|header| [(header, "a.cpp"), (header, "a.cu")]).collect();
    let judge = |&(header, name): &(&str, &str)| {
        let include = format!("#include <{header}>");
        let marks = MACROS.map(|it| format!("\n#if {it} < 11\nint no_{it};\n#endif"));
        let kept = preprocessed(&toolkit, name, &(include.clone() + &marks.concat()))?;
        let compare = |it: &&str| {
            // A call would show that the runtime's header comes from somewhere, and a header does not.
            let fault = "#include <texture_fetch_functions.h>".into();
            let lines = [include.clone(), format!("#if {it} < 11"), fault, "#endif".into()];
            let verdict = verdicts(warplight, name, &lines, "--cuda 13.5")?[2];
            Ok((
                format!("{it} in {name} with {header}"),
                kept.contains(&format!("no_{it}")),
                verdict,
            ))
        };
        MACROS.iter().map(compare).collect::<Result<Vec<_>>>()
    };
    let all = cases.par_iter().map(judge).collect::<Result<Vec<_>>>()?.concat();
    let such_that = |test: fn(bool, Verdict) -> bool| {
        let chosen = all.iter().filter(|(_, is_missing, verdict)| test(*is_missing, *verdict));
        chosen.map(|(case, ..)| case).collect::<Vec<_>>()
    };
    let false_alarms = such_that(|is_missing, verdict| !is_missing && verdict != Verdict::Fine);
    let missed = such_that(|is_missing, verdict| is_missing && verdict != Verdict::Error);
    println!("  of {} guards, {} fail", all.len(), such_that(|is_missing, _| is_missing).len());
    ensure!(false_alarms.is_empty(), "these are defined: {false_alarms:#?}");
    ensure!(missed.is_empty(), "these are not defined: {missed:#?}");
    Ok(())
}

/// What nvcc makes of a `.cu` file, and g++ of any other.
fn preprocessed(toolkit: &Path, name: &str, text: &str) -> Result<String> {
    let directory = workspace::derived("preprocessed", &(toolkit, name, text), |into| {
        fs::write(into.join(name), text)?;
        let program = if name.ends_with(".cu") { toolkit.join("nvcc") } else { "g++".into() };
        let mut compiler = Command::new(program);
        compiler.args(["-E", name, "-I"]).arg(toolkit.join("../include")).current_dir(into);
        compiler.arg("-I").arg(toolkit.join("../include/cccl"));
        let output = process::stdout(&mut compiler)?;
        let own: Vec<_> = output.lines().filter(|line| line.starts_with("int no_")).collect();
        Ok(fs::write(into.join("kept"), own.join("\n"))?)
    })?;
    workspace::read(&directory.join("kept"))
}
