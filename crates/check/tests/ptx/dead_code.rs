use crate::shown;

const ASM: &str = r#"asm volatile("cp.async.wait_all;");"#;
const PRELUDE: &str = "constexpr int OFF = 0;\n#define ON 1\n#define NEW (__CUDA_ARCH__ >= 800)\n";

/// The severities of the findings in a kernel with this `body`.
fn check(body: &str, profile: &str) -> String {
    let source = format!("{PRELUDE}__global__ void kernel(int n, int *p) {{\n{body}\n}}");
    let found = shown("k.cu", &source.replace("ASM", ASM), profile);
    let severities: Vec<_> = found.lines().filter_map(|line| line.split(' ').next()).collect();
    if severities.is_empty() { "none".into() } else { severities.join(" ") }
}

#[test]
fn only_a_statement_that_is_certainly_kept_is_an_error() {
    let cases = include_str!("dead_code.txt").lines().filter_map(|line| line.split_once('\t'));
    let verdicts = cases.map(|(wanted, body)| (body, wanted, check(body, "sm_75")));
    let wrong: Vec<_> = verdicts.filter(|(_, wanted, found)| wanted != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_architecture_takes_its_own_branch() {
    let body = r#"if (__CUDA_ARCH__ >= 800) asm volatile("exti;");"#;
    assert_eq!([check(body, "sm_75"), check(body, "sm_75 sm_80")], ["none", "error"]);
}

#[test]
fn a_jump_under_a_directive_does_not_hide_what_follows() {
    assert_eq!(check("#ifdef EARLY\nreturn;\n#endif\nASM", "sm_75"), "warning");
}

#[test]
fn dead_code_is_silent_outside_kernels_too() {
    let guarded = format!("if (__CUDA_ARCH__ >= 800) {ASM}");
    let source = format!("__device__ void f() {{ {guarded} }}\n#define WAIT {guarded}\n");
    assert_eq!(shown("k.cu", &source, "sm_75"), "");
}

#[test]
fn a_jump_ends_with_its_function() {
    let source = format!("__device__ int f() {{ return 1; }} __global__ void k() {{ {ASM} }}");
    assert!(shown("k.cu", &source, "sm_75").starts_with("error"));
}

#[test]
fn statements_may_nest_without_end() {
    for opening in ["{", "if (n) ", "if (n) {} else ", "for (;;) ", "do ", "[] {", "(", "case 1: "]
    {
        assert_ne!(check(&(opening.repeat(20_000) + "ASM"), "sm_75"), "none", "{opening}");
    }
}
