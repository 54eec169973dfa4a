//! A rename is a fix only where it is drop-in. The suite `check-renames` compiles every such fix.

use crate::findings;

/// What the fix of the only finding in `text` puts in.
#[track_caller]
fn fix(targets: &str, text: &str) -> Option<String> {
    let [finding] = &findings("a.c", targets, text.as_bytes(), &[])[..] else {
        panic!("there is not exactly one finding in {text}");
    };
    finding.fixes.first().map(|fix| fix.edits[0].text.clone())
}

#[test]
fn a_suffix_goes_only_where_the_plain_name_has_the_same_parameters() {
    let link = "void f() { cudaGraphAddDependencies_v2(g, from, to, edges, 1); }";
    assert_eq!(fix("cuda=13.0..", link).unwrap(), "cudaGraphAddDependencies");
    assert_eq!(fix("cuda=12.9..13.0", link), None);
    // The plain name takes as many arguments there, but a device instead of a location.
    assert_eq!(fix("cuda=12.9..13.0", "void f() { cudaMemAdvise_v2(p, n, advice, at); }"), None);
    let time = "void f() { cudaEventElapsedTime_v2(&ms, start, end); }";
    assert_eq!(fix("cuda=12.9..13.0", time).unwrap(), "cudaEventElapsedTime");
}

#[test]
fn the_hint_for_a_suffix_says_from_when_it_can_go() {
    let link = b"void f() { cudaGraphAddDependencies_v2(g, from, to, edges, 1); }";
    let help = findings("a.cu", "cuda=12.9..13.0", link, &[]).remove(0).help.unwrap();
    assert!(help.contains("`#if CUDART_VERSION >= 13000`"), "{help}");
}

#[test]
fn a_versioned_type_or_constant_is_not_the_plain_one_while_both_exist() {
    for text in
        ["cudaTextureDesc_v2 d;", "int a = CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS_V2;"]
    {
        assert_eq!(fix("cuda=11.8..12.0", text), None);
        assert!(fix("cuda=12.0", text).is_some());
    }
}

#[test]
fn a_function_is_not_renamed_to_a_generic_of_c11() {
    assert_eq!(fix("shmem=1.4", "void f(long *p) { shmem_swap(p, 1, 0); }"), None);
}

const QUEUE: &str = "int query = CL_DEVICE_QUEUE_PROPERTIES;";

fn declared(target: u32) -> String {
    format!("#define CL_TARGET_OPENCL_VERSION {target}\n{QUEUE}")
}

#[test]
fn an_opencl_fix_does_not_assume_the_newest_headers() {
    assert_eq!(fix("", QUEUE), None);
    assert!(fix("", &declared(200)).is_some());
    assert!(fix("", &format!("#ifdef CL_VERSION_2_0\n{QUEUE}\n#endif")).is_some());
    assert!(fix("opencl=2.0..", QUEUE).is_some());
}

#[test]
fn an_opencl_fix_holds_for_the_target_that_the_file_declares() {
    assert_eq!(fix("opencl=3.0", &declared(120)), None);
    let either = format!("#ifdef __APPLE__\n#define CL_TARGET_OPENCL_VERSION 120\n#endif\n{QUEUE}");
    assert_eq!(fix("opencl=3.0", &either), None);
}

#[test]
fn an_extensions_successor_has_a_first_version_too() {
    let text = "void f() { clCreateFromGLTexture2D(c, flags, target, 0, texture, &e); }";
    assert_eq!(fix("opencl=1.1..1.2", text), None);
    assert!(fix("opencl=1.2", text).is_some());
}
