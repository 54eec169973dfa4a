//! The formats that GitHub reads: SARIF and annotations.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const OLD: &str = "void f() { cudaThreadExit(); }\n";

fn results(run: &Run) -> Vec<Value> {
    run.stdout.parse::<Value>().unwrap()["runs"][0]["results"].as_array().unwrap().clone()
}

fn uri(result: &Value) -> &Value {
    &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
}

#[test]
fn paths_start_at_the_root_of_the_repository_from_any_directory() {
    let sandbox = Sandbox::new()
        .with("repo/.git/HEAD", "")
        .with("repo/src/gpu/a.cu", OLD)
        .with("repo/build/log", "");
    let absolute = sandbox.path("repo/src");
    for (directory, path) in [
        ("repo", "."),
        ("repo/src", "."),
        ("repo/src/gpu", "a.cu"),
        ("repo/build", "../src"),
        ("", "repo"),
        ("", absolute.to_str().unwrap()),
    ] {
        let run = |format| {
            let mut command = sandbox.command(&format!("check --format {format}"));
            Run::of(command.arg(path).current_dir(sandbox.path(directory)))
        };
        assert_eq!(uri(&results(&run("sarif"))[0]), "src/gpu/a.cu", "{directory}: {path}");
        assert!(run("github").stdout.starts_with("::error file=src/gpu/a.cu,"));
    }
}

#[test]
fn a_submodule_is_part_of_the_repository_and_a_checkout_may_lack_git() {
    let sandbox = Sandbox::new().with(".git/HEAD", "").with("lib/.git", "").with("lib/a.cu", OLD);
    assert_eq!(uri(&results(&sandbox.run("check lib --format sarif"))[0]), "lib/a.cu");
    let sandbox = Sandbox::new().with("src/a.cu", OLD);
    let mut command = sandbox.command("check --format sarif");
    command.current_dir(sandbox.path("src")).env("GITHUB_WORKSPACE", sandbox.path(""));
    assert_eq!(uri(&results(&Run::of(&mut command))[0]), "src/a.cu");
}

#[cfg(unix)]
#[test]
fn a_link_is_reported_once_under_the_name_of_its_target() {
    let sandbox = Sandbox::new().with(".git/HEAD", "").with("src/a.cu", OLD);
    std::os::unix::fs::symlink("src/a.cu", sandbox.path("link.cu")).unwrap();
    let results = results(&sandbox.run("check --format sarif"));
    assert_eq!(results.iter().map(uri).collect::<Vec<_>>(), ["src/a.cu"]);
}

#[test]
fn fingerprints_differ_between_findings_and_survive_a_move() {
    let fingerprints = |code: &str| -> Vec<String> {
        let run = Sandbox::new().with("a.cu", code).run("check --format sarif");
        results(&run).iter().map(|result| result["partialFingerprints"].to_string()).collect()
    };
    let code = OLD.repeat(9) + "void g() { cudaThreadExit(); cudaThreadExit(); }\n";
    let found = fingerprints(&code);
    assert_eq!(std::collections::BTreeSet::from_iter(&found).len(), 11);
    assert_eq!(fingerprints(&format!("// New.\n{code}").replace('\n', "\r\n\t")), found);
}

#[test]
fn a_log_keeps_the_errors_when_it_has_more_than_github_takes() {
    let warnings = format!("void f() {{\n{}}}\n", "cudaThreadExit();\n".repeat(1000));
    let sandbox =
        (0..25).fold(Sandbox::new(), |it, number| it.with(format!("{number}.cu"), &warnings));
    let run =
        sandbox.with("z.cu", "texture<float> image;\n").run("check --cuda 12.4 --format sarif");
    let results = results(&run);
    assert_eq!((run.status, results.len()), (Some(1), 25_000));
    assert_eq!(uri(&results[0]), "z.cu");
    assert!([run.stdout, run.stderr].iter().all(|it| it.contains("25000 of 25001 findings")));
}
