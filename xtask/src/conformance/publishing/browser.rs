//! HTML and SVG in Chromium, and theme files beside Shiki.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{copy_into, judge, pictures, run_in};
use crate::conformance::editors::npm;
use crate::tools;

/// What a page must show, and give back when copied, without running or hiding any of it.
const AWKWARD: &str = "\n\t// größe 中 😀 </pre><script>alert(1)</script> &amp;\n\n\
    void f() {  cudaFree(0); }  /* a\n  b */\n";

pub fn pages(warplight: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let top = scratch.path();
    copy_into(top, "examples")?;
    fs::create_dir(top.join("examples/odd #1"))?;
    fs::write(top.join("examples/odd #1/a&b?.cu"), AWKWARD)?;
    for arguments in [
        "highlight examples --format html -o tree",
        "examples/kernel.cu -n -o kernel.html",
        "examples/kernel.cu -n --inline-styles -o inline.html",
        "examples/kernel.cu --theme colorblind -o colorblind.html",
        "examples/kernel.cu --theme colorblind-dark -o colorblind-dark.html",
        "examples/kernel.cu -n -o kernel.svg",
        "examples/scale.ptx --theme dark -o scale.svg",
    ] {
        run_in(top, warplight, arguments)?;
    }
    visit("pages.js", top)
}

pub fn themes(warplight: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    print!("{}", judge(npm::node("themes.js")?.arg(warplight).current_dir(&scratch))?);
    Ok(())
}

/// Runs a client that opens the files of `directory` in Chromium.
pub fn visit(script: &str, directory: &Path) -> Result<()> {
    tools::chromium()?;
    print!("{}", judge(npm::node(script)?.arg(pictures()?).current_dir(directory))?);
    Ok(())
}
