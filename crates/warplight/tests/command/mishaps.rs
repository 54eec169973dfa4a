//! A full disk, an interrupt or a file that vanishes leaves no file half-written.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::sandbox::{Run, Sandbox};

fn old_code() -> String {
    "void f() { cudaThreadSynchronize(); }\n".to_owned() + &"// padding\n".repeat(500)
}

/// Runs the command where no file can grow past 1 KiB.
fn run_on_full_disk(sandbox: &Sandbox, arguments: &str) -> Run {
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}");
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_warplight")]).current_dir(sandbox.path(""));
    Run::of(shell.env_clear().env("HOME", sandbox.path("")))
}

/// Starts the command, and interrupts it as soon as it `has_begun`.
fn interrupt(sandbox: &Sandbox, arguments: &str, has_begun: impl Fn() -> bool) {
    let mut child = sandbox.command(arguments).stdout(Stdio::null()).spawn().unwrap();
    while !has_begun() {
        assert!(child.try_wait().unwrap().is_none() || has_begun(), "it never began");
    }
    Command::new("/bin/sh").args(["-c", &format!("kill -TERM {}", child.id())]).output().unwrap();
    child.wait().unwrap();
}

fn files_under(directory: &Path) -> Vec<String> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
    paths.flat_map(|it| if it.is_dir() { files_under(&it) } else { vec![name(&it)] }).collect()
}

#[test]
fn a_full_disk_is_named_and_changes_nothing() {
    for arguments in ["check --fix a.cu", "a.cu -o a.html", "install vim", "export vscode --out ."]
    {
        let sandbox = Sandbox::new().with("a.cu", old_code());
        let complaint = run_on_full_disk(&sandbox, arguments).failure();
        assert!(complaint.contains("File too large"), "{arguments}: {complaint}");
        assert_eq!(files_under(&sandbox.path("")), ["a.cu"], "{arguments}");
        assert_eq!(sandbox.read("a.cu"), old_code());
    }
}

#[test]
fn a_full_disk_leaves_a_file_with_hard_links_as_it_was() {
    // The fixed file fits in the limit, but its journal does not.
    let code = &old_code()[..505];
    let sandbox = Sandbox::new().with("a.cu", code);
    fs::hard_link(sandbox.path("a.cu"), sandbox.path("b.cu")).unwrap();
    assert!(run_on_full_disk(&sandbox, "check --fix a.cu").failure().contains("File too large"));
    assert_eq!((sandbox.read("a.cu").as_str(), files_under(&sandbox.path("")).len()), (code, 2));
}

#[test]
fn an_interrupted_fix_leaves_each_file_old_or_new() {
    let (old, new) = (old_code(), old_code().replace("Thread", "Device"));
    let names: Vec<String> = (100..300).map(|number| format!("{number}.cu")).collect();
    let sandbox = names.iter().fold(Sandbox::new(), |sandbox, name| sandbox.with(name, &old));
    interrupt(&sandbox, "check --fix .", || sandbox.read(&names[0]) == new);
    assert_eq!(files_under(&sandbox.path("")).len(), names.len());
    assert!(names.iter().all(|name| [&old, &new].contains(&&sandbox.read(name))));
}

#[test]
fn an_interrupted_installation_can_be_repeated_and_undone() {
    let home = Sandbox::new();
    interrupt(&home, "install vim", || home.path(".vim/pack/warplight").exists());
    home.run("install vim").success();
    home.run("uninstall vim").success();
    assert_eq!(files_under(&home.path("")), [""; 0]);
}

#[test]
fn a_file_that_vanishes_is_reported_and_not_made_again() {
    // A large file is not read until those before it are done.
    let large = old_code() + &" ".repeat(2 << 20);
    let sandbox = Sandbox::new().with("gone.cu", large).with("kept.cu", old_code());
    assert!(Command::new("mkfifo").arg(sandbox.path("first.cu")).status().unwrap().success());
    let mut command = sandbox.command("check --fix --format short first.cu gone.cu kept.cu");
    let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let pipe = fs::File::options().write(true).open(sandbox.path("first.cu")).unwrap();
    fs::remove_file(sandbox.path("gone.cu")).unwrap();
    drop(pipe);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("gone.cu"));
    assert!(!sandbox.path("gone.cu").exists());
    assert!(sandbox.read("kept.cu").contains("cudaDeviceSynchronize"));
}
