use std::fs::File;

use crate::sandbox::{Run, Sandbox};

const CODE: &str =
    "// Größe\n#define N \\\n  4\n__global__ void k() { puts(\"café\"); int über; }\n";

/// The same text as people save it.
fn saved_forms() -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for text in [CODE.to_owned(), CODE.replace('\n', "\r\n")] {
        forms.push(text.chars().map(|character| u8::try_from(character).unwrap()).collect());
        for text in [format!("\u{feff}{text}"), text] {
            forms.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            forms.push(text.into_bytes());
        }
    }
    forms
}

#[test]
fn every_encoding_and_line_end_is_shown_like_clean_utf8() {
    let sandbox = Sandbox::new();
    let html = |file: &[u8]| sandbox.run_with_input("--format html -n", file).success();
    let clean = html(CODE.as_bytes());
    assert!(clean.contains(r#"<span class="wl-comment">// Größe</span>"#));
    for file in saved_forms() {
        assert_eq!(html(&file).replace('\r', ""), clean, "{}", file.escape_ascii());
    }
}

#[test]
fn offsets_count_the_files_bytes_or_those_of_utf16_as_utf8() {
    let start_of_x = |file: &[u8]| {
        Sandbox::new().run_with_input("--lang c --format json", file).records()[1]["start"].take()
    };
    assert_eq!(start_of_x("/*é*/x".as_bytes()), 6);
    assert_eq!(start_of_x("\u{feff}/*é*/x".as_bytes()), 9);
    assert_eq!(start_of_x(b"/*\xe9*/x"), 5);
    assert_eq!(start_of_x(b"\xff\xfe/\0*\0\xe9\0*\0/\0x\0"), 6);
}

#[test]
fn escapes_and_markup_in_a_source_are_only_text() {
    let code = "\x1b[2J\x07\r\u{9b}\u{202e}<b>&";
    let run = |arguments| Sandbox::new().run_with_input(arguments, code).success();
    assert_eq!(run("--lang text"), "␛[2J␇␍<U+009B><U+202E><b>&");
    assert!(run("--lang text -f html").contains("&lt;U+202E&gt;&lt;b&gt;&amp;</code>"));
}

#[cfg(unix)]
#[test]
fn escapes_and_markup_in_a_files_name_are_only_text() {
    let name = "\x1b[2J\n\t\u{202e}\"><script>.cu";
    let sandbox = Sandbox::new().with(name, "x\n");
    let everything = |arguments: &str, name: &str| {
        let run = Run::of(sandbox.command(arguments).args([name, name]));
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("script") && !printed.contains(['\x1b', '\u{202e}']), "{printed}");
        printed
    };
    everything("", name);
    everything("--format json", name);
    everything("--lines", name);
    assert!(!everything("--format html --standalone -n", name).contains("<script"));
    assert_eq!(everything("detect", name), "␛[2J␊␉<U+202E>\"><script>.cu\tcuda\t\n".repeat(2));
    assert_eq!(everything("", &format!("missing{name}")).lines().count(), 2);
}

#[cfg(unix)]
#[test]
fn json_escapes_what_a_terminal_would_act_on() {
    let cases = [
        ("check --cuda 13.0", "cu", "void f() { cudaThreadSynchronize(); }"),
        ("needs", "ptx", ".version 9.0\n.target sm_120\n"),
        ("audit", "vim", "syn keyword x clFinish cl_uintn2"),
    ];
    for (command, extension, text) in cases {
        let name = format!("\u{9b}2J\u{202e}.{extension}");
        let sandbox = Sandbox::new().with(&name, text);
        let printed = sandbox.run(&format!("{command} --format json {name}")).stdout;
        assert!(printed.contains(r"\u009b2J\u202e."), "{command}: {printed}");
        assert!(!printed.contains(['\u{9b}', '\u{202e}']), "{command}: {printed}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf8() {
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"\xff.cu");
    assert_eq!(Sandbox::new().with(name, "").run("detect .").success(), "./\u{fffd}.cu\tcuda\t\n");
}

#[test]
fn each_unreadable_file_gets_one_line_and_the_others_still_run() {
    let sandbox = Sandbox::new()
        .with("good.cu", "x\n")
        .with("binary.cu", b"\x7fELF\x02\x01\x01\0\0\0")
        .with("huge.cu", " ".repeat(10_000));
    let huge = File::options().write(true).open(sandbox.path("huge.cu")).unwrap();
    huge.set_len((2 << 30) + 1).unwrap();

    let run = sandbox.run("missing.cu binary.cu huge.cu good.cu");
    assert_eq!(run.stdout, "==> good.cu <==\nx\n");
    let errors = run.failure();
    let errors: Vec<&str> = errors.lines().collect();
    assert!(errors[0].starts_with("warplight: missing.cu: "));
    assert_eq!(
        errors[1..],
        [
            "warplight: binary.cu: this looks like a binary file: it has a NUL byte",
            "warplight: huge.cu: the file is larger than the limit of 2 GiB"
        ]
    );
}

#[test]
fn an_empty_file_is_fine() {
    assert_eq!(Sandbox::new().with("empty.cu", "").run("empty.cu -n").success(), "");
}
