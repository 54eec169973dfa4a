//! Installing from a wheel, from the packaged crates and from a git URL.
//!
//! Each compiles the whole product. They share one target directory, in which only the dependencies
//! last, and do not optimise.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use super::python::{self, Environment};
use super::{copy_into, run_in};
use crate::{process, workspace};

pub fn wheel(warplight: &Path) -> Result<()> {
    let wheel = python::wheel()?;
    let name = wheel.file_name().unwrap_or_default().display().to_string();
    ensure!(name.contains("-abi3-"), "{name} is for one version of Python only");
    let environment = Environment::new(&wheel)?;
    works_like(&environment.program("warplight"), warplight)?;
    let script = "import warplight; print(warplight.highlight('__global__ void k() {}'))";
    let html = process::stdout(environment.python().args(["-c", script]))?;
    ensure!(html.contains("wl-qualifier\">__global__"), "the module wrote {html}");
    Ok(())
}

pub fn packaged_crate(warplight: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    // The install below builds the packages, and so verifies them.
    let package = ["package", "--workspace", "--locked", "--allow-dirty", "--no-verify"];
    let mut cargo = cargo(workspace::root())?;
    process::stdout(cargo.args(package).env("CARGO_TARGET_DIR", scratch.path()))?;

    // The crates are in no registry, so each stands in for itself.
    let (mut patches, mut command) = (String::from("[patch.crates-io]\n"), PathBuf::new());
    for archive in fs::read_dir(scratch.path().join("package"))? {
        let archive = archive?.file_name().display().to_string();
        let Some(folder) = archive.strip_suffix(".crate") else { continue };
        run_in(scratch.path(), "tar", &format!("-xf package/{archive}"))?;
        let unpacked = scratch.path().join(folder);
        match folder.rsplit_once('-').map_or(folder, |(name, _)| name) {
            "xtask" | "warplight-python" => continue,
            "warplight" => command = unpacked.clone(),
            name => patches += &format!("{name}.path = {unpacked:?}\n"),
        }
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
            ensure!(unpacked.join(file).is_file(), "{archive} has no {file}");
        }
    }
    fs::write(scratch.path().join("patches.toml"), patches)?;
    // Its own lock file is kept for all but the patched crates, which `--locked` would not allow.
    let mut build = self::cargo(scratch.path())?;
    build.args(["--config", "patches.toml", "metadata", "--format-version=1", "--manifest-path"]);
    process::stdout(build.arg(command.join("Cargo.toml")))?;
    let patches = scratch.path().join("patches.toml");
    let source = ["--config", &patches.to_string_lossy(), "--path", &command.to_string_lossy()];
    install(scratch.path(), &source, warplight)
}

pub fn git(warplight: &Path) -> Result<()> {
    // A repository of the files as they are now, committed or not.
    let scratch = tempfile::Builder::new().prefix("warplight-git-").tempdir()?;
    let repository = scratch.path();
    let files =
        run_in(workspace::root(), "git", "ls-files -z --cached --others --exclude-standard")?;
    let exists = |file: &&str| workspace::root().join(file).symlink_metadata().is_ok();
    let mut copy = Command::new("cp");
    copy.args(["--parents", "-P", "-t"]).arg(repository).current_dir(workspace::root());
    process::stdout(copy.args(files.split_terminator('\0').filter(exists)))?;
    let commit = "-c user.name=test -c user.email= -c commit.gpgsign=false commit -qnm Snapshot";
    for step in ["init -q", "add -A", commit] {
        run_in(repository, "git", step)?;
    }
    let (root, url) = (tempfile::tempdir()?, format!("file://{}", repository.display()));
    let result = install(root.path(), &["--git", &url, "warplight"], warplight);
    // Cargo keeps its clones for ever, under the name of the repository.
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let clones = home.or_else(|| Some(env::home_dir()?.join(".cargo"))).unwrap_or_default();
    let name = repository.file_name().unwrap_or_default().to_string_lossy();
    for kind in ["git/db", "git/checkouts"] {
        remove_named(&clones.join(kind), &name)?;
    }
    result
}

fn install(root: &Path, source: &[&str], reference: &Path) -> Result<()> {
    let mut cargo = cargo(root)?;
    process::stdout(cargo.args(["install", "--locked", "--root"]).arg(root).args(source))?;
    works_like(&root.join("bin/warplight"), reference)
}

fn cargo(directory: &Path) -> Result<Command> {
    let mut cargo = Command::new(env!("CARGO"));
    build_cheaply(cargo.current_dir(directory))?;
    Ok(cargo)
}

/// Makes a release build by `command` quick, and sure to use nothing of an earlier product.
pub fn build_cheaply(command: &mut Command) -> Result<()> {
    let target = workspace::cache()?.join("installs");
    // Archives carry fixed dates, so cargo could not tell that their contents have changed.
    for kind in [".fingerprint", "build", "deps"] {
        remove_named(&target.join("release").join(kind), "warplight")?;
    }
    command.env("CARGO_TARGET_DIR", target).env("CARGO_INCREMENTAL", "0");
    for (key, value) in
        [("OPT_LEVEL", "0"), ("LTO", "false"), ("CODEGEN_UNITS", "16"), ("STRIP", "true")]
    {
        command.env(format!("CARGO_PROFILE_RELEASE_{key}"), value);
    }
    Ok(())
}

/// Removes what in `directory` has `part` in its name.
fn remove_named(directory: &Path, part: &str) -> Result<()> {
    for entry in fs::read_dir(directory).into_iter().flatten() {
        let entry = entry?;
        match entry.file_name().to_string_lossy().contains(part) {
            true if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path())?,
            true => fs::remove_file(entry.path())?,
            false => {}
        }
    }
    Ok(())
}

/// Checks that `installed` does the main jobs just as the checkout's own build does.
fn works_like(installed: &Path, reference: &Path) -> Result<()> {
    let (ours, theirs) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let sides = [(installed, ours.path()), (reference, theirs.path())];
    sides.iter().try_for_each(|(_, directory)| copy_into(directory, "examples"))?;
    let jobs = [
        ("examples --format html --standalone", 0, "wl-launch"),
        ("examples/blur.cl --format latex", 0, "\\wlqualifier"),
        ("explain cudaMalloc", 0, "cudaError_t cudaMalloc("),
        ("check examples/kernel.cu --cuda 13.0 --format json", 1, "cudaThreadSynchronize"),
        ("export vim --out vim", 0, ""),
        ("no-such-file.cu", 2, ""),
    ];
    for (arguments, status, expected) in jobs {
        let [found, wanted] = sides.map(|(program, directory)| {
            process::output(Command::new(program).args(arguments.split(' ')).current_dir(directory))
        });
        let found = found?;
        let is_right = found.status.code() == Some(status)
            && String::from_utf8_lossy(&found.stdout).contains(expected);
        ensure!(is_right && found == wanted?, "`warplight {arguments}` gave {found:.2000?}");
    }
    let [found, wanted] = sides.map(|(_, directory)| contents(&directory.join("vim")));
    let found = found?;
    ensure!(!found.is_empty() && found == wanted?, "`warplight export vim` wrote other files");
    println!("  {} jobs give what the checkout's build gives", jobs.len());
    Ok(())
}

/// Each file under `directory`, by its path from there, with its bytes.
fn contents(directory: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let read = |file: &PathBuf| Ok((file.strip_prefix(directory)?.to_owned(), fs::read(file)?));
    workspace::files_under(directory)?.iter().map(read).collect()
}
