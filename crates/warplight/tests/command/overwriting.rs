//! No command replaces a file of the user's, and each can replace its own output.

use std::fs;

use crate::sandbox::Sandbox;

const MINE: &str = "int mine;\n";

#[test]
fn a_pattern_after_the_output_option_does_not_cost_its_first_file() {
    for (first, second) in [
        ("a.cu", "b.cu"),
        ("a.h", "b.cu"),
        ("a.cl", "b.cl"),
        ("a.f90", "b.f90"),
        ("atomic", "barrier"),
        ("CMakeLists.txt", "b.cu"),
        ("a.kernel", "b.cu"),
    ] {
        let sandbox = Sandbox::new().with(first, MINE).with(second, "int other;\n");
        let sandbox = sandbox.with("warplight.toml", "[languages]\n'*.kernel' = 'cuda'");
        for options in ["", "--format html", "--color always"] {
            let complaint = sandbox.run(&format!("{options} -o {first} {second}")).failure();
            assert!(complaint.contains("it looks like a source file"), "{first}: {complaint}");
            assert_eq!(sandbox.read(first), MINE);
        }
    }
}

#[test]
fn a_source_is_safe_when_the_pattern_has_no_second_file() {
    let sandbox = Sandbox::new().with("a.cu", "puts(\"\x1b[1m\");\n");
    sandbox.run_with_input("-o a.cu", "").failure();
    sandbox.run("--stylesheet -o a.cu").failure();
    assert_eq!(sandbox.read("a.cu"), "puts(\"\x1b[1m\");\n");
}

#[test]
fn output_that_is_named_like_a_source_can_be_written_again() {
    let formats = ["html", "latex", "svg", "json"].map(|format| format!("a.cu -f {format}"));
    let others = ["a.cu --color always", "a.cu a.cu -f html", "a.cu a.cu -f json", "--stylesheet"];
    let whole = formats.iter().map(|it| format!("{it} --standalone"));
    for arguments in whole.chain(formats.clone()).chain(others.map(Into::into)) {
        let sandbox = Sandbox::new().with("a.cu", MINE);
        sandbox.run(&format!("{arguments} -o listing.h")).success();
        sandbox.run("a.cu -o listing.h").success();
        // Now it is plain text, which is the same again.
        sandbox.run("a.cu -o listing.h").success();
        assert_eq!(sandbox.read("listing.h"), MINE, "{arguments}");
    }
}

#[test]
fn a_name_that_chooses_a_format_is_always_written() {
    let sandbox = Sandbox::new().with("a.html", MINE).with("page.html", "anything");
    sandbox.run("a.html -o page.html").success();
    assert!(sandbox.read("page.html").starts_with("<!DOCTYPE html>"));
}

#[test]
fn nothing_is_written_if_a_file_of_the_users_is_in_the_way() {
    let list = "{\n  \"name\": \"code_cuda\",\n  \"words\": [\"mine\"]\n}\n";
    for (arguments, path, contents) in [
        ("export vim", "syntax/cuda.vim", MINE),
        ("export vim", "doc/tags", "other\tother.txt\t/*other*\n"),
        ("export monkeytype", "code_cuda.json", list),
        ("export monkeytype", "code_cuda.txt", MINE),
        ("convert acme.vim --to vscode", "warplight-acme.vsix", MINE),
        ("convert acme.vim --to all", "textpad/acme.syn", MINE),
        ("man", "warplight.1", ".TH warplight 1\nMy own notes.\n"),
    ] {
        let path = format!("out/{path}");
        let sandbox = Sandbox::new().with("acme.vim", "syn keyword Type a").with(&path, contents);
        let complaint = sandbox.run(&format!("{arguments} --out out")).failure();
        assert!(complaint.contains("warplight did not write"), "{arguments}: {complaint}");
        assert_eq!(sandbox.read(&path), contents);
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1, "{arguments}");
    }
}

#[test]
fn packs_and_manual_pages_can_be_written_again() {
    let mut sandbox = Sandbox::new();
    for word in ["first_word", "second_word"] {
        sandbox = sandbox.with("acme.vim", format!("syn keyword Type {word}"));
        assert_eq!(sandbox.run("convert acme.vim --to all --out out").status, Some(0));
        assert!(sandbox.read("out/monkeytype/code_acme.txt").contains(word));
        sandbox.run("man --out man").success();
    }
}
