//! A fix never changes what a program means.

use warplight_check::{Safety, apply_fixes};

use crate::{check, check_among, findings};

/// Whether `--fix` would change the file called `name`, which must have a finding.
#[track_caller]
fn is_fixed(others: &[(&str, &str)], name: &str, targets: &str, text: &str) -> bool {
    let found = findings(name, targets, text.as_bytes(), others);
    assert!(!found.is_empty(), "nothing is found in {text}");
    apply_fixes(text.as_bytes(), &found, Safety::Safe).is_some()
}

const SHADE: &str = "__device__ float shade(float x) { return saturate(x); }";
const OWN: (&str, &str) = ("math.cuh", "__device__ float saturate(float x) { return x; }");

#[test]
fn an_ordinary_name_is_renamed_only_if_no_file_of_the_project_declares_it() {
    for (name, targets) in [("a.cu", "cuda=11.8"), ("a.cu", "cuda=13.0"), ("a.cuh", "cuda=13.0")] {
        assert!(is_fixed(&[], name, targets, SHADE));
        assert!(!is_fixed(&[OWN], name, targets, SHADE));
        assert!(!is_fixed(&[("far/m.h", "#define saturate(x) (x)")], name, targets, SHADE));
    }
    check_among(&[OWN], "a.cuh", "", &SHADE.replace("saturate", "«warning:saturate»"));
}

#[test]
fn an_ordinary_name_may_come_from_a_header_that_was_not_found() {
    for name in ["saturate", "mul24", "int_as_float"] {
        let code = SHADE.replace("saturate", name);
        check("a.cu", "cuda=13.0", &format!("#include \"engine/math.cuh\"\n{code}"));
        assert!(!is_fixed(&[], "a.cu", "cuda=11.8", &format!("#include <engine/m.h>\n{code}")));
        assert!(is_fixed(&[], "a.cu", "cuda=11.8", &format!("#include <stdio.h>\n{code}")));
    }
    let program = "#include <shmem.h>\n#include \"pool.h\"\nvoid f() { _my_pe(); }";
    assert!(!is_fixed(&[], "a.c", "", program));
}

#[test]
fn what_a_macro_only_pastes_quotes_or_drops_is_not_the_apis_name() {
    for macros in [
        "#define M(call) traced_##call",
        "#define M(call) #call",
        "#define QUOTE(x) #x\n#define M(call) puts(QUOTE(call))",
        "#define QUOTE(x) #x\n#define M QUOTE",
        "#define M(call)",
        "#define M(rest...) #rest",
    ] {
        check("a.cu", "", &format!("{macros}\nvoid f() {{ M(cudaThreadExit()); }}"));
    }
    let constant = "cudaDevAttrCooperativeMultiDeviceLaunch";
    check(
        "a.cu",
        "",
        &format!("#define id(a, b) a, b##_id\nint a[] = {{ id(«error:{constant}», {constant}) }};"),
    );
    let second = "#define SECOND(a, b) b\n#define M(...) SECOND(__VA_ARGS__)\n";
    check("a.cu", "", &format!("{second}int a = M(cudaThreadExit(), «error:cudaThreadExit»());"));
}

#[test]
fn an_argument_is_renamed_only_if_its_macro_takes_it_as_code_alone() {
    let is_fixed_under = |macros: &str| {
        is_fixed(
            &[],
            "a.cu",
            "",
            &format!("{macros}\nvoid f() {{ MM(1, (void)cudaThreadExit()); }}"),
        )
    };
    assert!(is_fixed_under("#define MM(line, call) if (call) fail(#line)"));
    assert!(is_fixed_under("#define MM(line, ...) log(line, ##__VA_ARGS__)"));
    assert!(!is_fixed_under("#define MM(line, call) run(#call, call)"));
    assert!(!is_fixed_under(
        "#ifdef TRACE\n#define MM(a, b) puts(#b)\n#else\n#define MM(a, b) b\n#endif"
    ));
    assert!(!is_fixed_under("#include \"unseen.h\""));
}

#[test]
fn a_fallback_for_an_older_library_is_left_as_it_is() {
    let guarded = |condition: &str| format!("#if {condition}\n#include <mpp/shmem.h>\n#endif");
    assert!(is_fixed(&[], "a.c", "", &guarded("1")));
    assert!(!is_fixed(&[], "a.c", "", &guarded("defined(HAVE_MPP_SHMEM_H)")));
    let old = "#if CUDART_VERSION < 12000\nint a = cudaThreadExit();\n#endif";
    assert!(!is_fixed(&[], "a.cu", "cuda=11.8..13.0", old));
    assert!(is_fixed(&[], "a.cu", "", "#define STOP() cudaThreadExit()"));
}

#[test]
fn a_no_break_space_is_reported_and_hides_nothing() {
    check(
        "a.cu",
        "",
        "void f() {\n«error:\u{a0}\u{a0}»«error:cudaThreadExit»(); // \u{a0}\n puts(\"\u{a0}\"); }",
    );
    check("a.cl", "", "kernel«warning:\u{2003}»void k() {}");
    check("a.py", "", "k = '''__global__ void k() { int«error:\u{a0}»a; }'''");
    check("a.cu", "", "#if CUDART_VERSION < 12000\nint\u{a0}a;\n#endif");
    check("a.cu", "", "int a = «warning:\u{200b}»«error:cudaThreadExit»();");
    check("a.c", "", "int\u{a0}nothing_of_ours;");
    for space in [&b"\xc2\xa0"[..], b"\xa0"] {
        let text = [b"void f() {", space, b"cudaThreadExit(); }"].concat();
        let fixed = apply_fixes(&text, &findings("a.cu", "", &text, &[]), Safety::Safe);
        assert_eq!(fixed.unwrap(), b"void f() { cudaDeviceReset(); }");
    }
}
