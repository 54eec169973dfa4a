//! `warplight check`: its formats, fixes and settings. The rules have tests of their own.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const OLD: &str = "void wait() {\n\t/* é */ cudaThreadSynchronize();\n}\n";
const NEW: &str = "void wait() {\n\t/* é */ cudaDeviceSynchronize();\n}\n";

fn old_project() -> Sandbox {
    Sandbox::new().with("src/a.cu", OLD)
}

/// The output of a run that must have failed on its findings.
#[track_caller]
fn findings(run: Run) -> String {
    assert_eq!(run.status, Some(1), "{run:?}");
    run.stdout
}

#[test]
fn text_shows_the_line_the_way_forward_and_what_was_assumed() {
    let expected = "\
error[removed-name]: `cudaThreadSynchronize` was removed in CUDA 13.0
 --> src/a.cu:2:10
  |
2 |     /* é */ cudaThreadSynchronize();
  |             ^^^^^^^^^^^^^^^^^^^^^
  = help: use `cudaDeviceSynchronize` (--fix does this)

removed-name  1 error
Checked 1 file: 1 error; 1 fixable with --fix.
note: assumed CUDA 13.5; choose with --cuda
";
    assert_eq!(findings(old_project().run("check")), expected);
}

#[test]
fn the_formats_for_programs_agree_on_the_place() {
    let sandbox = Sandbox::new().with("a,b.cu", OLD);
    let run = |format| findings(sandbox.run(&format!("check --cuda 13.0 --format {format}")));
    let message = "`cudaThreadSynchronize` was removed in CUDA 13.0";
    assert_eq!(run("short"), format!("a,b.cu:2:10: error: {message} [removed-name]\n"));
    let place = "file=a%2Cb.cu,line=2,col=10,endColumn=31,title=removed-name";
    let help = "use `cudaDeviceSynchronize`";
    assert_eq!(run("github"), format!("::error {place}::{message}%0Ahelp: {help}\n"));

    let edit = json!({ "start": 24, "end": 45, "text": "cudaDeviceSynchronize" });
    let record = json!({
        "file": "a,b.cu", "line": 2, "column": 10, "end_line": 2, "end_column": 31,
        "start": 24, "end": 45, "rule": "removed-name", "severity": "error", "message": message,
        "help": help, "fix": edit, "labels": [],
        "fixes": [{ "title": "Use `cudaDeviceSynchronize`", "safety": "safe", "edits": [edit] }],
    });
    assert_eq!(run("json").parse::<Value>().unwrap(), record);
    let location = json!({
        "artifactLocation": { "uri": "a%2Cb.cu" },
        "region": { "startLine": 2, "startColumn": 10, "endLine": 2, "endColumn": 31 },
    });
    let log: Value = run("sarif").parse().unwrap();
    assert_eq!(log["runs"][0]["results"][0]["locations"][0]["physicalLocation"], location);
}

#[test]
fn no_format_passes_on_a_control_character() {
    let sandbox = Sandbox::new()
        .with("a.cu", "/* \x1b[2J\u{9b} */ int a = cuCtxCreate(\"\x1b\", 0, cudaThreadExit());");
    for option in ["--format text", "--format json", "--format sarif", "--format github", "--diff"]
    {
        let output = findings(sandbox.run(&format!("check {option}")));
        assert!(!output.contains(['\x1b', '\u{9b}']), "{output}");
    }
}

#[test]
fn a_diff_shows_the_fix_and_changes_nothing() {
    let sandbox = old_project();
    let expected = "--- src/a.cu\n+++ src/a.cu\n@@ -1,3 +1,3 @@\n void wait() {\n\
                    -\t/* é */ cudaThreadSynchronize();\n+\t/* é */ cudaDeviceSynchronize();\n }\n";
    assert_eq!(findings(sandbox.run("check --diff")), expected);
    assert_eq!(sandbox.read("src/a.cu"), OLD);
}

#[test]
fn a_fix_keeps_the_encoding_and_the_line_ends() {
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.chars().map(|character| character as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        let sandbox = Sandbox::new().with("a.cu", form(OLD));
        assert!(findings(sandbox.run("check --format short")).starts_with("a.cu:2:10:"));
        for said in ["no findings; 1 fixed.", "no findings."] {
            assert!(sandbox.run("check --fix").success().contains(said));
            assert_eq!(fs::read(sandbox.path("a.cu")).unwrap(), form(NEW));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = old_project();
    symlink("src/a.cu", sandbox.path("link.cu")).unwrap();
    let set_mode =
        |mode| fs::set_permissions(sandbox.path("src/a.cu"), PermissionsExt::from_mode(mode));
    set_mode(0o444).unwrap();
    assert!(
        sandbox
            .run("check --fix link.cu")
            .failure()
            .contains("link.cu: not fixed: it is read-only")
    );
    set_mode(0o750).unwrap();
    sandbox.run("check --fix link.cu").success();
    assert!(sandbox.path("link.cu").is_symlink());
    assert_eq!(sandbox.read("src/a.cu"), NEW);
    assert_eq!(fs::metadata(sandbox.path("src/a.cu")).unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn options_override_the_configuration() {
    let config = "[check]\ncuda = '12.4'\nexclude = ['vendor']";
    let sandbox = old_project().with("vendor/b.cu", OLD).with("warplight.toml", config);
    assert!(
        sandbox
            .run("check . vendor/b.cu")
            .success()
            .contains("Checked 1 file: 1 warning; 1 fixable with --fix.\nSkipped 1 file ")
    );
    findings(sandbox.run("check --fail-on-warnings"));
    findings(sandbox.run("check --cuda 13.0"));
    sandbox.run("check --cuda 13.0 --ignore removed-name").success();
    let strict =
        sandbox.with("warplight.toml", format!("{config}\nrules.deprecated-name = 'error'"));
    findings(strict.run("check"));
}

#[test]
fn a_compilation_database_is_read_only_when_asked_for() {
    let code = "#ifdef FAST\n__global__ void k() { __reduce_add_sync(1, 1); }\n#endif";
    let database = r#"[{"directory": ".", "file": "a.cu", "command": "nvcc -DFAST -arch=sm_75"}]"#;
    let sandbox = Sandbox::new().with("a.cu", code).with("compile_commands.json", database);
    sandbox.run("check").success();
    assert!(findings(sandbox.run("check -p .")).contains("needs sm_80"));
}

#[test]
fn a_file_has_one_verdict_alone_in_a_tree_and_on_standard_input() {
    let code = format!("#include \"compat.h\"\n{OLD}");
    let shim = "#define cudaThreadSynchronize cudaDeviceSynchronize";
    let sandbox = Sandbox::new().with("src/a.cu", &code).with("include/compat.h", shim);
    sandbox.run("check").success();
    sandbox.run("check src/a.cu").success();
    sandbox.run_with_input("check - --stdin-path src/a.cu", &code).success();
}

#[test]
fn a_project_that_its_repository_ignores_still_has_its_headers() {
    let sandbox = Sandbox::new()
        .with(".git/HEAD", "")
        .with(".gitignore", "/deps")
        .with("CMakeLists.txt", "")
        .with("deps/lib/CMakeLists.txt", "")
        .with("deps/lib/far/compat.h", "#define cudaThreadExit cudaDeviceReset")
        .with("deps/lib/a.cu", "#include \"compat.h\"\nvoid f() { cudaThreadExit(); }");
    assert_eq!(sandbox.run("check --cuda 13.0 --format short deps/lib").success(), "");
}

#[test]
fn a_baseline_excuses_old_findings_wherever_they_move() {
    let sandbox = old_project().with("src/b.cu", OLD);
    assert_eq!(sandbox.run("check --write-baseline known.json").status, Some(0));
    // Writing it again for one file keeps what it has on the other.
    assert!(
        sandbox.run("check src/b.cu --write-baseline known.json").stderr.contains("2 findings")
    );
    let sandbox = sandbox.with("src/a.cu", format!("\n\n{}", OLD.replace('\t', "  ")));
    assert!(sandbox.run("check --baseline known.json").success().contains("2 in the baseline"));
    let sandbox = sandbox.with("src/a.cu", OLD.repeat(2));
    let new = findings(sandbox.run("check --baseline known.json --format short"));
    assert!(new.starts_with("src/a.cu:5:10:") && new.lines().count() == 1, "{new}");
}

/// Users store this format. Never edit this test: add another.
#[test]
fn a_baseline_of_version_1_opens() {
    let stored = r#"{"version": 1, "findings": [
        {"file": "../src/a.cu", "rule": "removed-name", "code": "/* é */ cudaThreadSynchronize();"}]}"#;
    let config = "check.baseline = 'tools/known.json'";
    let sandbox = old_project().with("tools/known.json", stored).with("warplight.toml", config);
    sandbox.run("check").success();
    findings(sandbox.run("check --no-baseline"));
    let newer = sandbox.with("tools/known.json", stored.replace(": 1", ": 2"));
    assert!(newer.run("check").failure().contains("upgrade warplight"));
}

#[test]
fn no_other_file_is_written_over_with_a_baseline() {
    let sandbox = old_project();
    assert!(sandbox.run("check --write-baseline src/a.cu").failure().contains("not a baseline"));
    assert_eq!(sandbox.read("src/a.cu"), OLD);
}

#[test]
fn an_unknown_target_lists_the_known_ones() {
    assert!(old_project().run("check --cuda 12.7").failure().contains("12.6, 12.8, 12.9"));
    assert!(old_project().run("check --arch sm_81").failure().contains("sm_80, sm_86"));
}

#[test]
fn an_unreadable_file_is_reported_and_the_rest_are_checked() {
    let sandbox =
        old_project().with("binary.cu", "\0\x01\0\0").with("Makefile", "a:\n\tnvcc -arch=sm_60");
    let run = sandbox.run("check missing.cu . --cuda 13.0 --format short");
    assert_eq!((run.stdout.lines().count(), run.stderr.lines().count()), (2, 2), "{run:?}");
    assert!(run.failure().contains("missing.cu"));
}

#[test]
fn a_file_with_too_many_directives_is_refused() {
    let sandbox = Sandbox::new().with("a.cu", "#if\n".repeat(2_000_001));
    assert!(sandbox.run("check a.cu").failure().contains("the limit of 2 million directives"));
}

#[test]
fn explain_describes_a_rule() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .run("explain changed-call")
            .success()
            .contains("\n    cuCtxCreate(&context, 0, device);")
    );
    assert!(sandbox.run("explain changed-cal").failure().contains("removed-field, changed-call"));
}
