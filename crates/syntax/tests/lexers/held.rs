//! What is known of embedded code: its text, with `?` for a hole and `#` for a directive.

use std::ops::ControlFlow;

use warplight_syntax::{Language, scan_apart};

fn check(language: Language, source: &str) -> String {
    let host = source.as_bytes();
    let held = scan_apart(host, language.into(), |_| ControlFlow::Continue(())).remove(0);
    let mut text = held.text().to_vec();
    for hole in held.holes(host).iter().rev() {
        text.insert(hole.at, if hole.is_directive { b'#' } else { b'?' });
    }
    String::from_utf8(text).unwrap()
}

#[test]
fn literals_are_joined() {
    let source =
        r#"asm("add." /* c */ "s32\t%0;" : [a] "=r"(f(")")) : "r"(b), "n"(1) : "memory");"#;
    assert_eq!(check(Language::Cuda, source), "add.s32 %0;");
    assert_eq!(check(Language::Cuda, r#"asm("trap;" :: "r"(a), MORE(b));"#), "trap;");
}

#[test]
fn macros_leave_holes() {
    let source = r#"asm("ld.global" B(1) ".b32 x;" C : "=r"(d));"#;
    assert_eq!(check(Language::Cuda, source), "ld.global?.b32 x;?");
    let source = "#define LOAD(t) asm(\"ld.global.\" \\\n #t \\\n \" x;\")";
    assert_eq!(check(Language::Cuda, source), "ld.global.? x;");
}

#[test]
fn directives_are_told_from_macros() {
    let source = "asm(\"bar.sync 0;\"\n#if A\n\"ret;\"\n#endif\nB \"exit;\");";
    assert_eq!(check(Language::Cuda, source), "bar.sync 0;#ret;?exit;");
}

#[test]
fn placeholders_leave_holes() {
    let source = r#"k = f"__global__ void k() {{ f{n}(threadIdx.x);\n }}""#;
    assert_eq!(check(Language::Python, source), "__global__ void k() {{ f?(threadIdx.x);\n }}");
}
