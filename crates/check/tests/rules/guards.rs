//! Conditions that are true, false or unknown, for each version and architecture.

use crate::check;

/// Checks what a removed name is under `condition`, and under its `#else`.
#[track_caller]
fn check_guard(targets: &str, condition: &str, expected: [&str; 2]) {
    let [then, otherwise] = expected.map(|severity| match severity {
        "-" => "cudaThreadExit".into(),
        _ => format!("«{severity}:cudaThreadExit»"),
    });
    let code = format!("{condition}\nint a = {then}();\n#else\nint b = {otherwise}();\n#endif\n");
    check("a.cu", targets, &code);
}

#[test]
fn version_macros_are_known() {
    for condition in [
        "#if CUDART_VERSION < 13000",
        "#if defined(CUDART_VERSION) && CUDART_VERSION / 1000 <= 12",
        "#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1300",
        "#if THRUST_VERSION < 200800 || CUB_MAJOR_VERSION == 2",
        "#define PAIR() (__CUDACC_VER_MAJOR__, 0)\n#define FIRST(a, ...) a\n#define CALL(f, x) f x\n\
         #define JOIN(a, b) a##b\n#define NAME(a) JOIN(a, IR)\n#if CALL(FIRST, NAME(PA)()) < 13",
        "#define BEFORE(major) (CUDART_VERSION < (major) * 1000)\n#if BEFORE(13)",
        "#if CUDART_VERSION >= 13000\n#define NEW\n#endif\n#ifndef NEW",
    ] {
        check_guard("cuda=13.0", condition, ["-", "error"]);
    }
}

#[test]
fn an_unknown_guard_leaves_a_warning_at_most() {
    check("a.cu", "", "#ifdef WITH_GPU\nint a = «warning:cudaThreadExit»();\n#endif\n");
    check_guard("-DWITH_GPU", "#ifdef WITH_GPU", ["error", "-"]);
    check_guard("", "#if WITH_GPU && CUDART_VERSION < 13000", ["-", "error"]);
}

#[test]
fn include_guards_and_the_language_are_understood() {
    check_guard("", "#ifndef A_H\n#define A_H", ["error", "-"]);
    check_guard("", "#ifdef __cplusplus", ["error", "-"]);
    check_guard("", "#ifdef __HIPCC__", ["-", "error"]);
    check_guard("", "#if 0", ["-", "error"]);
}

#[test]
fn the_architecture_is_known() {
    let code = "__global__ void k() {\n#if __CUDA_ARCH__ >= 800\n__reduce_add_sync(1, 1);\n\
                #elif __CUDA_ARCH__ < 700\n__any(1);\n#else\n«error:__any»(1);\n#endif\n}";
    check("a.cu", "sm_75 sm_80", code);
}

#[test]
fn a_macro_is_compiled_where_it_is_used() {
    check("a.cu", "", "#define STOP «error:cudaThreadExit»()\nvoid f() { STOP; }");
    check("a.cu", "", "#define STOP «warning:cudaThreadExit»()\n");
    check(
        "a.cu",
        "",
        "#define STOP cudaThreadExit()\n#if CUDART_VERSION < 13000\nvoid f() { STOP; }\n#endif",
    );
}

#[test]
fn opencl_and_openshmem_have_version_macros_too() {
    let kernel =
        "kernel void k() {\n#if __OPENCL_C_VERSION__ >= CL_VERSION_2_0\nctz(1);\n#endif\n}";
    check("a.cl", "opencl=1.2..2.0", kernel);
    let program = "#include <shmem.h>\n#if SHMEM_MINOR_VERSION >= 5\nshmem_team_t t;\n#endif";
    check("a.c", "shmem=1.2..", program);
}

#[test]
fn a_release_has_its_own_version_of_cccl() {
    let guarded =
        |condition: &str, name: &str| format!("#if {condition}\n#include <{name}>\n#endif");
    let parts = "CCCL_MAJOR_VERSION >= 3 && CCCL_MINOR_VERSION >= 1";
    for condition in [parts, "CCCL_VERSION >= 3001000", "THRUST_VERSION >= 300100"] {
        check("a.cu", "cuda=11.7..", &guarded(condition, "cuda/iterator"));
    }
    check("a.cu", "cuda=12.9..", &guarded("CUB_VERSION >= 300000", "«error:cuda/iterator»"));
}

#[test]
fn unsigned_operands_convert_the_others() {
    for condition in ["-1 < 0u", "~0u < 1", "(0u - 1) / 2 < 1", "(1 ? -1 : 0u) < 0", "-1 >> 1u > 0"]
    {
        check_guard("", &format!("#if {condition}"), ["-", "error"]);
    }
    for condition in ["-1 < 0", "0xffffffffffffffff > 0", "(0u < 1) - 2 < 0", "CUDART_VERSION > 1u"]
    {
        check_guard("", &format!("#if {condition}"), ["error", "-"]);
    }
}

#[test]
fn a_macro_that_is_popped_is_as_it_was_pushed() {
    let changed = "#pragma push_macro(\"A\")\n#undef A\n#define A 1\n#pragma pop_macro(\"A\")\n";
    check_guard("", &format!("#define A 0\n{changed}#if A"), ["-", "error"]);
    check("a.cu", "", &format!("{changed}#if A\nint a = «warning:cudaThreadExit»();\n#endif"));
}

#[test]
fn has_include_may_be_wrapped_in_a_macro() {
    let wrapper = "#define MY_HAS_INCLUDE(name) __has_include(name)\n";
    let code = format!("{wrapper}#if MY_HAS_INCLUDE(<cuda_fp8.h>)\n#include <cuda_fp8.h>\n#endif");
    check("a.cu", "cuda=11.7..", &code);
}
