//! In a repository, `check` reads the files that Git itself tracks or would offer to add.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{process, product, tools};

const IGNORED: &str = "build/\n*.gen.cu\n!wanted.gen.cu\n";
const FORCED: [&str; 3] = ["build/kept.cu", "build/deep/kept ü.cu", "src/kept.gen.cu"];
const OTHERS: [&str; 4] = ["src/new.cu", "src/wanted.gen.cu", "src/made.gen.cu", "build/made.cu"];

pub fn run(warplight: &Path) -> Result<()> {
    tools::debian(&["git"])?;
    let scratch = tempfile::tempdir()?;
    let root = scratch.path();
    for directory in ["build/deep", "src"] {
        fs::create_dir_all(root.join(directory))?;
    }
    fs::write(root.join(".gitignore"), IGNORED)?;
    for name in FORCED.iter().chain(&OTHERS) {
        fs::write(root.join(name), "int status = cudaThreadExit();\n")?;
    }
    let git = |directory: &Path, arguments: &[&str]| {
        process::stdout(Command::new("git").args(arguments).current_dir(directory))
    };
    git(root, &["init", "--quiet"])?;
    git(root, &[&["add", "--force"][..], &FORCED].concat())?;

    for directory in [root.to_owned(), root.join("src")] {
        let listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.cu"];
        let listed = git(&directory, &listing)?;
        let wanted: BTreeSet<&str> = listed.split_terminator('\0').collect();
        let findings = product::check(warplight, &directory, ["."])?;
        let checked: BTreeSet<&str> = findings.iter().map(|finding| &*finding.file).collect();
        ensure!(checked == wanted && wanted.len() > 2, "Git has {wanted:?}, not {checked:?}");
        println!("  the same {} files as Git", wanted.len());
    }
    Ok(())
}
