//! The cost of `warplight check`, as a whole process.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::measure::{self, Job, cpu_seconds};
use super::table::{self, Target};
use crate::corpus::Tree;
use crate::{process, product, tools};

const TARGETS: [&str; 6] = ["--cuda", "12.4..13.0", "--arch", "sm_80", "--opencl", "1.2..3.0"];

/// Programs in CUTLASS that compile with no more than its own headers.
const PROGRAMS: [&str; 3] = [
    "examples/00_basic_gemm/basic_gemm.cu",
    "examples/cute/tutorial/sgemm_2.cu",
    "examples/cute/tutorial/sgemm_1.cu",
];

pub fn run(warplight: &Path) -> Result<()> {
    let check = |paths: &[&Path]| -> Result<Job> {
        let mut command = Command::new(warplight);
        command.arg("check").args(paths).args(TARGETS);
        Job::with_any_findings(command)
    };
    for tree in [Tree::Cutlass, Tree::Cccl, Tree::Cupy, Tree::Hashcat] {
        table::heading(&format!("Checking {tree:?}"));
        let root = tree.root()?;
        let mut highlight = product::highlight(warplight, &root, None);
        highlight.args(["--format", "ansi", "--color", "always"]);
        let [checking, highlighting] = cpu_seconds(10, [check(&[&root])?, highlight.into()])?;
        table::figure("CPU time", checking * 1e3, "ms");
        table::judged(
            "time against highlighting",
            checking / highlighting,
            "times",
            Target::AtMost(4.0),
        );
        table::judged(
            "peak memory",
            measure::peak_megabytes(check(&[&root])?)?,
            "MB",
            Target::AtMost(200.0),
        );
    }

    table::heading("Checking ten copies of CUTLASS");
    let (cutlass, copies) = (Tree::Cutlass.root()?, tempfile::tempdir()?);
    for copy in 0..10 {
        process::stdout(
            Command::new("cp").arg("-R").arg(&cutlass).arg(copies.path().join(copy.to_string())),
        )?;
    }
    let [one, ten] =
        cpu_seconds(5, [check(&[&copies.path().join("0")])?, check(&[copies.path()])?])?;
    table::judged("time against one copy", ten / one, "times", Target::AtMost(12.0));
    let peak = measure::peak_megabytes(check(&[copies.path()])?)?;
    table::judged("peak memory", peak, "MB", Target::AtMost(200.0));

    table::heading("Checking three programs of CUTLASS's, with their headers");
    let programs = PROGRAMS.map(|program| cutlass.join(program));
    let mut nvcc = Command::new(tools::newest_toolkit()?.join("nvcc"));
    nvcc.args(["-c", "-w", "-std=c++17", "--expt-relaxed-constexpr", "-arch=sm_80"])
        .args(&programs);
    for directory in ["include", "tools/util/include", "examples/common"] {
        nvcc.arg("-I").arg(cutlass.join(directory));
    }
    nvcc.current_dir(copies.path());
    let programs = programs.each_ref().map(|it| it.as_path());
    let [checking, whole] = cpu_seconds(5, [check(&programs)?, check(&[&cutlass])?])?;
    let [compiling] = cpu_seconds(1, [nvcc])?;
    table::figure("nvcc", compiling, "s");
    table::judged("speed against nvcc", compiling / checking, "times", Target::AtLeast(100.0));
    table::figure("the same, but checking all of CUTLASS", compiling / whole, "times");
    Ok(())
}
