//! `--fix` and `--write-baseline` finish their work, and change nothing else.

use std::fs;
use std::process::Stdio;

use crate::sandbox::{Run, Sandbox};

const OLD: &str = "void f() { cudaThreadExit(); }\n";
const NEW: &str = "void f() { cudaDeviceReset(); }\n";
/// This has an error that no fix takes away.
const BROKEN: &str = "texture<float> image;\n";

fn many(count: usize, contents: &str) -> (Sandbox, Vec<String>) {
    let names: Vec<String> = (0..count).map(|number| format!("{number:03}.cu")).collect();
    (names.iter().fold(Sandbox::new(), |sandbox, name| sandbox.with(name, contents)), names)
}

fn entries(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path("")).unwrap().count()
}

#[test]
fn a_closed_pipe_ends_neither_the_fixes_nor_the_status() {
    let (sandbox, names) = many(100, &format!("{BROKEN}{OLD}"));
    assert_eq!(sandbox.run_with_closed_output("check --fix").status, Some(1));
    assert!(names.iter().all(|name| sandbox.read(name).ends_with(NEW)));
}

#[test]
fn a_closed_pipe_changes_the_status_of_no_command() {
    let sandbox = many(100, OLD).0.with("a.vim", "syn keyword cudaFunction cudaMaloc cudaFree\n");
    for (arguments, status) in [
        ("check", 1),
        ("check --diff", 1),
        ("check --summary", 1),
        ("check --format sarif", 1),
        ("check . missing.cu", 2),
        ("check --cuda 12.4", 0),
        ("audit a.vim", 1),
        ("missing.cu 000.cu", 2),
        ("detect missing.cu .", 2),
        ("check --write-baseline known.json", 0),
    ] {
        assert_eq!(sandbox.run_with_closed_output(arguments).status, Some(status), "{arguments}");
    }
    assert_eq!(sandbox.read("known.json").matches("removed-name").count(), 100);
}

#[test]
fn baselines_that_are_written_at_once_lose_nothing() {
    let (sandbox, names) = many(12, OLD);
    // Each run waits for the end of its input, so all have started before any saves.
    let start = |name| {
        let mut command = sandbox.command(&format!("check {name} - --write-baseline known.json"));
        command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    };
    let mut runs: Vec<_> = names.iter().map(start).collect();
    runs.iter_mut().for_each(|run| drop(run.stdin.take()));
    assert!(runs.iter_mut().all(|run| run.wait().unwrap().success()));
    assert!(sandbox.run("check --baseline known.json").success().contains("12 in the baseline"));
    assert_eq!(entries(&sandbox), names.len() + 1);
}

#[test]
fn the_draft_of_a_killed_run_is_removed_and_that_of_a_live_one_is_not() {
    let sandbox = Sandbox::new().with("a.cu", NEW).with(".warplight-backup", "the user's");
    // It makes its draft, and then waits for input.
    let mut waiting = sandbox.command("-o page.html").stdin(Stdio::piped()).spawn().unwrap();
    while entries(&sandbox) == 2 {
        assert_eq!(waiting.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    sandbox.run("check --fix").success();
    while entries(&sandbox) == 2 {
        // The draft was taken before it was locked, so its run makes another.
        assert_eq!(waiting.try_wait().unwrap(), None);
    }
    sandbox.run("check --fix").success();
    assert_eq!(entries(&sandbox), 3);
    waiting.kill().and_then(|()| waiting.wait()).unwrap();
    sandbox.run("check --fix").success();
    assert_eq!(entries(&sandbox), 2);
    assert_eq!(sandbox.read(".warplight-backup"), "the user's");
}

#[test]
fn unsafe_fixes_go_with_fix_or_diff_and_include_the_safe_ones() {
    let sandbox = Sandbox::new().with("a.cu", OLD);
    assert!(sandbox.run("check --unsafe-fixes").failure().contains("--fix|--diff"));
    assert!(sandbox.run("check --fix --diff").failure().contains("cannot be used with"));
    assert!(sandbox.run("check --diff --unsafe-fixes").stdout.ends_with(&format!("+{NEW}")));
    assert!(sandbox.run("check --fix --unsafe-fixes").success().contains("1 fixed"));
    assert_eq!(sandbox.read("a.cu"), NEW);
}

#[test]
fn hard_links_stay_one_file() {
    let sandbox = Sandbox::new().with("a.cu", OLD);
    fs::hard_link(sandbox.path("a.cu"), sandbox.path("b.cu")).unwrap();
    sandbox.run("check --fix").success();
    assert!(same_file::is_same_file(sandbox.path("a.cu"), sandbox.path("b.cu")).unwrap());
    assert_eq!((sandbox.read("b.cu").as_str(), entries(&sandbox)), (NEW, 2));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, symlink};

    use super::*;

    /// A project with links to a file and to a directory outside it, and to a file inside it.
    fn linked(mark: &str) -> Sandbox {
        let sandbox = Sandbox::new()
            .with("other/.git/HEAD", "")
            .with("other/a.cu", OLD)
            .with("project/src/own.cu", OLD)
            .with(format!("project/{mark}"), "");
        for (target, link) in
            [("../other/a.cu", "link.cu"), ("../other", "vendor"), ("src/own.cu", "inner.cu")]
        {
            symlink(target, sandbox.path("project").join(link)).unwrap();
        }
        sandbox
    }

    #[test]
    fn a_link_out_of_the_project_is_reported_and_left() {
        for mark in [".git/HEAD", "warplight.toml", "README"] {
            let sandbox = linked(mark);
            for (directory, paths) in [
                ("project", "."),
                ("project", "link.cu"),
                ("project", "vendor"),
                ("project", "vendor/a.cu"),
                ("project/src", ".."),
                ("", "project"),
            ] {
                for option in ["--diff", "--fix"] {
                    let mut command = sandbox.command(&format!("check {option} {paths}"));
                    let run = Run::of(command.current_dir(sandbox.path(directory)));
                    assert!(!run.stdout.contains("--- link.cu"));
                    assert!(run.failure().contains("not fixed: a link leads out of the project"));
                    assert_eq!(sandbox.read("other/a.cu"), OLD, "{mark}: {paths}");
                }
            }
            assert_eq!(sandbox.read("project/src/own.cu"), NEW);
        }
    }

    #[test]
    fn a_link_within_or_to_the_project_is_followed() {
        let sandbox = linked(".git/HEAD");
        let elsewhere = Sandbox::new();
        symlink(sandbox.path("project"), sandbox.path("alias")).unwrap();
        Run::of(elsewhere.command("check --fix").arg(sandbox.path("alias/inner.cu"))).success();
        assert_eq!(sandbox.read("project/src/own.cu"), NEW);
        Run::of(elsewhere.command("check --fix").arg(sandbox.path("other/a.cu"))).success();
        assert_eq!(sandbox.read("other/a.cu"), NEW);
    }

    #[test]
    fn extended_attributes_and_the_owner_are_kept() {
        let sandbox = Sandbox::new().with("a.cu", OLD);
        let path = sandbox.path("a.cu");
        xattr::set(&path, "user.origin", b"the cluster").unwrap();
        let owner = || fs::metadata(&path).map(|it| (it.uid(), it.gid())).unwrap();
        let before = owner();
        sandbox.run("check --fix").success();
        assert_eq!((sandbox.read("a.cu").as_str(), owner()), (NEW, before));
        assert_eq!(xattr::get(&path, "user.origin").unwrap().unwrap(), b"the cluster");
    }
}
