use insta::assert_snapshot;

use crate::shown;

const COMMIT: &str = r#"asm volatile("cp.async.commit_group;");"#;

fn in_kernel(body: &str, profile: &str) -> String {
    shown("k.cu", &format!("__global__ void k(int x) {{\n{body}\n}}"), profile)
}

fn check(body: &str) -> String {
    in_kernel(body, "sm_80")
}

#[test]
fn a_finding_is_where_it_was_typed() {
    let body = "asm(\"{\\n\\t.reg .b32 t;\\n\\t\"\n\"add.s23 t, %0, 1;\\n}\" :: \"r\"(x));";
    assert_snapshot!(check(body), @"error ptx-unknown-word at .s23: unknown modifier `.s23`; did you mean `.s32`?");
}

#[test]
fn each_architecture_and_release_is_asked() {
    assert_snapshot!(in_kernel(COMMIT, "12.9 sm_70 sm_75 sm_80"), @"error ptx-target at cp.async.commit_group: `cp.async.commit_group` needs sm_80 and later, and is not on sm_70, sm_75");
    assert_eq!(in_kernel(COMMIT, "sm_80") + &in_kernel(COMMIT, ""), "");
    let fence = r#"asm("wgmma.fence.sync.aligned;");"#;
    assert_snapshot!(in_kernel(fence, "sm_90 sm_90a"), @"error ptx-target at wgmma.fence.sync.aligned: `wgmma.fence.sync.aligned` needs sm_90a, and is not on sm_90");
    let load = r#"asm("ld.shared::cta.u32 %0, [%0];" : "+r"(x));"#;
    assert_snapshot!(in_kernel(load, "11.7..12.0 sm_80"), @"error ptx-version at ld.shared::cta.u32: `ld.shared::cta.u32` needs PTX 7.8, from CUDA 11.8, and is not in CUDA 11.7");
}

#[test]
fn with_no_architecture_only_what_all_lack_is_reported() {
    let shuffle = r#"asm("shfl.up.b32 %0, %0, 1, 0;" : "+r"(x));"#;
    assert_snapshot!(in_kernel(shuffle, "13.0"), @"error ptx-removed at shfl.up.b32: `shfl.up.b32` was removed from the architectures of CUDA 13.0 after PTX 6.3");
    assert_snapshot!(in_kernel(shuffle, "12.9"), @"warning ptx-deprecated at shfl.up.b32: `shfl.up.b32` is deprecated on the architectures of CUDA 12.9");
}

#[test]
fn guards_are_followed() {
    let under = |condition| in_kernel(&format!("#if {condition}\n{COMMIT}\n#endif"), "sm_75");
    assert_eq!(under("__CUDA_ARCH__ >= 800") + &under("0"), "");
    assert!(under("__CUDA_ARCH__ >= 700").starts_with("error"));
    assert!(under("USE_ASYNC").starts_with("warning"));
    assert_eq!(in_kernel(&format!("NV_IF_TARGET(NV_PROVIDES_SM_80, ({COMMIT}))"), "sm_75"), "");
    let inside = "asm(\"trap;\"\n#if __CUDA_ARCH__ >= 800\n\"cp.async.wait_all;\"\n#else\n\"exti;\"\n#endif\n);";
    assert_snapshot!(in_kernel(inside, "sm_75 sm_80"), @"error ptx-unknown-word at exti: unknown instruction `exti`; did you mean `exit`?");
}

#[test]
fn only_a_plain_kernel_is_certain() {
    for (head, severity) in [
        ("__global__", "error"),
        ("template <int N> __global__", "warning"),
        ("__device__", "warning"),
        ("MY_DEVICE", "warning"),
    ] {
        let found = shown("k.cu", &format!("{head} void f() {{ {COMMIT} }}"), "sm_75");
        assert!(found.starts_with(severity), "{head}: {found}");
    }
}

#[test]
fn a_branch_that_may_be_discarded_is_not_certain() {
    let body = format!("if constexpr (NEW) {{ {COMMIT} }} else {{ {COMMIT} }} {COMMIT}");
    let found = in_kernel(&body, "sm_75");
    let severities: Vec<_> = found.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(severities, ["warning", "warning", "error"]);
}

#[test]
fn in_a_kernel_even_what_does_not_read_as_ptx_is_checked() {
    assert_snapshot!(check(r#"asm("membra.gl;"); asm("s_waitcnt 0;");"#), @"error ptx-unknown-word at membra: unknown instruction `membra`; did you mean `membar`?");
}

#[test]
fn an_operand_must_exist() {
    assert_snapshot!(check(r#"asm("add.s32 %0, %1, %2;" : "=r"(x) : "r"(f(1, 2)) : "memory");"#), @"error asm-operand at %2: `%2` is no operand: the statement has 2 operands");
    assert_eq!(check(r#"asm("add.s32 %0, %1, %2;" : "=r"(x) : INPUTS(x));"#), "");
    assert_eq!(check(r#"asm("{ .reg .b32 %0; mov.u32 %0, 1; }");"#), "");
}

#[test]
fn what_a_macro_or_a_constant_completes_is_left_alone() {
    for body in [
        r#"asm("ld.global" CACHE ".s32 %0, [%0];" : "+r"(x));"#,
        r#"asm volatile(LOAD ".u32 %0, [%0];" : "+r"(x));"#,
        r#"asm(OPEN SET "t, 0; }");"#,
        r#"asm(LOAD(global) ".u32 %0, [%0];" : "+r"(x));"#,
        r#"asm("add.s32 %0, " REST : "+r"(x));"#,
        r#"asm("mov.u32 t, 0;" DECLARE "mov.u32 u, t;");"#,
        r#"asm("mov.u%1 %0, 0;" : "=r"(x) : "n"(32));"#,
        r#"asm("add.f32 %1 %0, %0, %0;" : "+r"(x) : "C"(mode));"#,
        "asm(\"mov.u32 %0, \"\n#if A\n\"1;\"\n#else\n\"2;\"\n#endif\n: \"=r\"(x));",
    ] {
        assert_eq!(check(body), "", "{body}");
    }
    assert_snapshot!(check(r#"asm("ld.global" TYPE " %0, [%0]; exti;" : "+r"(x));"#), @"error ptx-unknown-word at exti: unknown instruction `exti`; did you mean `exit`?");
}

#[test]
fn what_follows_a_leading_macro_is_checked_from_the_next_statement() {
    assert_snapshot!(check(r#"asm(LOAD ".u32 %0, [%0]; exti;" : "+r"(x));"#), @"error ptx-unknown-word at exti: unknown instruction `exti`; did you mean `exit`?");
    let python = r#"source = f'''__global__ void k() {{ asm({load} ".u32 a, [b];"); }}'''"#;
    assert_eq!(shown("k.py", python, "sm_80"), "");
}

#[test]
fn a_statement_without_operands_has_no_escapes() {
    assert_snapshot!(check(r#"asm("{ .reg .b32 t; mov.u32 t, %%laneid; }" ::: "memory");"#), @"error ptx-syntax at %%: `%%` reaches ptxas unchanged in a statement that has no operands");
    assert_eq!(check(r#"asm("/* 100%% */ trap;");"#), "");
}

#[test]
fn escapes_are_undone() {
    let body = r#"asm("L%=: mov.u32 %0, %%laneid; mov.u32 %0, %smid; bra L%=;" : "=r"(x));"#;
    assert_eq!(check(body), "");
    assert_snapshot!(check(r#"asm("mov.u32 %0, %%lane_id;" : "=r"(x));"#), @"error ptx-unknown-word at %lane_id: unknown special register `%lane_id`; did you mean `%laneid`?");
    assert_snapshot!(check(r#"asm("mov.u32 %0, %%clusterid.x;" : "=r"(x));"#), @"error ptx-target at %clusterid: `%clusterid` needs sm_90 and later, and is not on sm_80");
}

#[test]
fn statements_share_their_names() {
    assert_eq!(check(r#"asm("{ .reg .b32 t<2>;"); asm("mov.u32 t1, 0; }");"#), "");
    assert_eq!(check(r#"__shared__ int tile; asm("mov.u32 %0, tile;" : "=r"(x));"#), "");
    assert_eq!(check(r#"asm(DECLARE(p)); asm("@p bar.sync 0;");"#), "");
    assert_snapshot!(check(r#"asm("{ .reg .pred keep; @kept trap; }");"#), @"error ptx-undeclared at kept: undeclared predicate `kept`");
}

#[test]
fn a_missing_semicolon_is_found() {
    assert_snapshot!(check(r#"asm("mov.u32 %0, 1" : "=r"(x));"#), @"error ptx-syntax at 1: expected `;` after `1`, but the text ends");
}

#[test]
fn other_assembly_is_left_alone() {
    let source = r#"void f() { asm("vadd.f32 q0, q1, q2"); asm("mov %eax, %ebx; pause"); }"#;
    assert_eq!(shown("k.cu", source, "sm_80"), "");
}

#[test]
fn kernels_and_modules_in_strings_are_checked() {
    let python = |code: &str| shown("k.py", &format!("source = f'''{code}'''"), "sm_75");
    assert_snapshot!(python(&format!("__global__ void k() {{{{ {COMMIT} }}}}")), @"error ptx-target at cp.async.commit_group: `cp.async.commit_group` needs sm_80 and later, and is not on sm_75");
    assert_eq!(python(r#"__global__ void k() {{ asm("neg.f{bits} a, b;"); }}"#), "");
    let module = r#"char *s = ".version 7.0\n.target sm_75\n" ".entry k { rett; }";"#;
    assert_snapshot!(shown("k.c", module, ""), @"warning ptx-unknown-word at rett: unknown instruction `rett`; did you mean `ret`?");
    assert_eq!(shown("k.c", &module.replace(" }", ""), ""), "");
}
