use serde_json::json;

use crate::sandbox::{Run, Sandbox};

fn kernel() -> Sandbox {
    Sandbox::new().with("k.cu", "int n;\ncudaThreadSynchronize();\n")
}

#[test]
fn highlighting_is_the_default_and_is_plain_in_a_pipe() {
    let sandbox = kernel();
    for arguments in ["k.cu", "highlight k.cu", "k.cu --format ansi"] {
        assert_eq!(sandbox.run(arguments).success(), sandbox.read("k.cu"));
    }
}

#[test]
fn the_environment_chooses_the_colours_and_options_overrule_it() {
    let sandbox = kernel();
    let opening = |arguments: &str, variables: &str| {
        let variables = variables.split_whitespace().map(|pair| pair.split_once('=').unwrap());
        let output = Run::of(sandbox.command(arguments).arg("k.cu").envs(variables)).success();
        output.split_once("int").unwrap().0.replace('\x1b', "")
    };
    assert_eq!(opening("", "CLICOLOR_FORCE=1 TERM=xterm"), "[96m");
    assert_eq!(opening("", "CLICOLOR_FORCE=1 NO_COLOR=1"), "");
    assert_eq!(opening("--color never", "CLICOLOR_FORCE=1"), "");
    assert_eq!(opening("--color always", "NO_COLOR=1 TERM=xterm-256color"), "[38;5;80m");
    assert_eq!(opening("--color always", "COLORTERM=truecolor"), "[38;2;95;211;207m");
    assert_eq!(opening("--color always --color-depth 16", "COLORTERM=truecolor"), "[96m");
    assert_eq!(opening("--color always", "COLORFGBG=0;15"), "[36m");
    assert_eq!(opening("--color always", "WARPLIGHT_THEME=light"), "[36m");
    assert_eq!(opening("--color always --theme dark", "WARPLIGHT_THEME=light"), "[96m");
}

#[test]
fn json_has_api_and_deprecation_on_catalog_names_only() {
    let records = kernel().run("k.cu --format json").records();
    assert_eq!(
        records[1],
        json!({"start": 4, "end": 5, "line": 1, "class": "name", "lang": "cuda", "text": "n"})
    );
    assert_eq!(
        records[3],
        json!({"start": 7, "end": 28, "line": 2, "class": "function", "lang": "cuda",
               "text": "cudaThreadSynchronize", "api": "cuda-runtime", "deprecated": true})
    );
}

#[test]
fn several_files_are_named() {
    let sandbox = Sandbox::new().with("a.c", "a").with("b c.c", "b\n");
    assert_eq!(sandbox.run("a.c a.c").success(), "==> a.c <==\na\n==> a.c <==\na\n");
    assert_eq!(sandbox.run(". --format json").records()[1]["file"], "./b c.c");
    let html = sandbox.run(". --format html --line-numbers").success();
    assert!(html.contains(r#"id="./a.c-L1""#) && html.contains(r##"href="#./b~20c.c-L1""##));
}

#[test]
fn standard_input_is_detected_or_told() {
    let sandbox = Sandbox::new();
    let language =
        |arguments, code| sandbox.run_with_input(arguments, code).records()[0]["lang"].take();
    assert_eq!(language("--format json", ".version 8.0\n.target sm_80\n"), "ptx");
    assert_eq!(language("- --format json --lang OpenCL", "x"), "opencl");
    assert_eq!(language("- --format json --lang openshmem", "x"), "c");
}

#[test]
fn chosen_lines_keep_their_numbers() {
    let output = Sandbox::new().run_with_input("-n --lines -1,3-", "a\nb\nc\nd").success();
    assert_eq!(output, "     1  a\n     3  c\n     4  d");
}

#[test]
fn a_page_holds_the_fragment_and_its_style_sheet() {
    let sandbox = kernel();
    let page = sandbox.run("k.cu --format html --standalone").success();
    assert!(page.starts_with("<!DOCTYPE html>") && page.contains("<title>k.cu</title>"));
    assert!(page.contains(&sandbox.run("k.cu --format html --hover").success()));
    assert!(page.contains(&sandbox.run("--stylesheet").success()));
    assert!(page.contains("prefers-color-scheme"));
    assert!(!sandbox.run("--stylesheet --theme dark").success().contains("prefers-color-scheme"));
}

#[test]
fn a_wrong_value_lists_the_right_ones() {
    for (arguments, hint) in [
        ("--lang fortran", "cuda, hip, opencl"),
        ("--format pdf", "ansi, html"),
        ("--theme neon", "dark, light"),
        ("--lines 9-3", "FIRST-LAST"),
    ] {
        assert!(kernel().run(arguments).failure().contains(hint), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = kernel();
    for arguments in ["k.cu", "k.cu k.cu --format html --standalone", "detect .", "names"] {
        assert_eq!(sandbox.run_with_closed_output(arguments).success(), "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_once() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let error = Run::of(kernel().command("k.cu k.cu").stdout(full)).failure();
    assert_eq!(error, "warplight: cannot write the output: No space left on device\n");
}
