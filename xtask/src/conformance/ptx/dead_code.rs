//! nvcc's verdict on the checker's examples of `asm` in code that may be dead: it must keep each
//! statement that is an error, and drop each one that gets no finding.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{packages, process, product, tools, workspace};

const EXAMPLES: &str = "crates/check/tests/ptx/dead_code.txt";
const OPCODE: &str = "cp.async.wait_all";
const PRELUDE: &str = "constexpr int OFF = 0;\n#define ON 1\n#define NEW (__CUDA_ARCH__ >= 800)\n";

/// What the examples take from out of sight.
const DEFINITIONS: [&str; 3] = ["-DHIDDEN=0", "-DLEAVE()=return", "-DNEVER=if(0)"];

pub fn run(warplight: &Path) -> Result<()> {
    let examples = workspace::read(&workspace::root().join(EXAMPLES))?;
    let bodies: Vec<&str> =
        examples.lines().filter_map(|it| Some(it.split_once('\t')?.1)).collect();
    let kernel = |(index, body): (usize, &&str)| {
        let body = body.replace("ASM", &format!("asm volatile(\"{OPCODE};\");"));
        format!("extern \"C\" __global__ void k{index}_(int n, int *p) {{ {body} }}\n")
    };
    let (scratch, kernels) = (tempfile::tempdir()?, bodies.iter().enumerate().map(kernel));
    fs::write(scratch.path().join("k.cu"), PRELUDE.to_owned() + &kernels.collect::<String>())?;

    let mut faults = Vec::new();
    for release in packages::releases("nvcc")? {
        let options = ["k.cu", "--arch", "sm_75", "--cuda", &release];
        let findings = product::check(warplight, scratch.path(), options)?;
        let mut nvcc = Command::new(tools::toolkit(&release)?.join("nvcc"));
        nvcc.args(["-w", "-arch=sm_75", "-ptx", "k.cu"]).args(DEFINITIONS).current_dir(&scratch);
        process::stdout(&mut nvcc)?;
        let module = workspace::read(&scratch.path().join("k.ptx"))?;
        let (mut errors, mut silent) = (0, 0);
        for (index, body) in bodies.iter().enumerate() {
            let name = format!("k{index}_(");
            let entry = module.split(".entry ").find(|entry| entry.starts_with(&name));
            ensure!(entry.is_some(), "nvcc {release} made no kernel of `{body}`");
            let is_kept = entry.is_some_and(|entry| entry.contains(OPCODE));
            let line = PRELUDE.lines().count() + index + 1;
            match findings.iter().find(|finding| finding.line == line) {
                Some(found) if found.is_error && is_kept => errors += 1,
                Some(found) if found.is_error => {
                    faults.push(format!("nvcc {release} drops: {body}"))
                }
                None if is_kept => faults.push(format!("nvcc {release} keeps: {body}")),
                None => silent += 1,
                Some(_) => {}
            }
        }
        ensure!(errors > 0 && silent > 0, "the examples lack an error or a silence");
        println!(
            "  nvcc {release}: of {} statements, keeps the {errors} errors and drops the {silent} \
             that get no finding",
            bodies.len()
        );
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
