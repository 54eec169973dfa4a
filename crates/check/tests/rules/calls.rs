//! Calls that fit the signatures of some versions only.

use crate::{check, only};

#[track_caller]
fn check_body(targets: &str, marked: &str) {
    check("a.cu", targets, &format!("void f(int device, cudaStream_t s) {{ {marked} }}"));
}

#[test]
fn arguments_are_counted() {
    check_body(
        "cuda=13.0",
        "«error:cuCtxCreate»(&c, g(1, 2), pick<a, b>()); cuCtxCreate(&c, 0, 0, d);",
    );
    check_body("cuda=12.9", "cuCtxCreate(&c, 0, d); «error:cuCtxCreate»(&c, 0, 0, d);");
}

#[test]
fn an_integer_is_no_location() {
    check_body("cuda=13.0", "«error:cudaMemPrefetchAsync»(p, n, device, s);");
    check_body("cuda=13.0", "«error:cudaMemAdvise»(p, n, advice, cudaCpuDeviceId);");
    check_body("cuda=13.0", "«error:cudaMemPrefetchAsync»(p, n, gpu.id, s);");
    check_body("cuda=13.0", "cudaMemPrefetchAsync(p, n, gpu.location, 0);");
    check_body("cuda=12.4..", "cudaMemLocation at; cudaMemPrefetchAsync(p, n, at, 0, s);");
    let in_c =
        "void f(struct cudaMemLocation at) { «error:cudaMemPrefetchAsync»(p, n, at, 0, s); }";
    check("a.c", "cuda=12.4", in_c);
}

#[test]
fn a_macro_that_is_handed_a_function_and_its_arguments_may_call_it() {
    check_body("cuda=13.0", "CALL(«warning:cuCtxCreate», (&c, flags, d));");
    check_body("cuda=13.0", "CALL(cuCtxCreate, (&c, 0, flags, d)); LOAD(cudaThreadExit, table);");
    assert_eq!(only("a.cu", "", "void f() { CALL(cudaThreadExit, ()); }").fixes, []);
}

#[test]
fn a_count_is_no_edge_data() {
    let update = "cudaStreamUpdateCaptureDependencies";
    check_body("cuda=13.0", &format!("size_t k; «error:{update}»(s, nodes, k, 0);"));
    check_body("cuda=13.0", &format!("«error:{update}»(s, nodes, 1, 0);"));
    check_body("cuda=13.0", &format!("size_t k; {update}(s, nodes, 0, k);"));
    let query = "cudaStreamGetCaptureInfo";
    check_body("cuda=13.0", &format!("size_t k; «error:{query}»(s, &a, &id, &g, &nodes, &k);"));
    check_body("cuda=13.0", &format!("size_t *k; «error:{query}»(s, &a, &id, &g, &nodes, k);"));
    check_body("cuda=12.4", &format!("size_t k; {query}(s, &a, &id, &g, &nodes, &k);"));
    check_body("cuda=13.0", &format!("{query}(s, &a, &id, &g, &nodes, &edges);"));
}

#[test]
fn arguments_that_cannot_be_counted_are_left_alone() {
    check_body("", "cuCtxCreate(&c,\n#if CUDA_VERSION >= 13000\nNULL,\n#endif\n0, d);");
    check_body("", "\n#define OPTIONS NULL, 0\ncuCtxCreate(&c, OPTIONS, d);");
    check_body("", "cuCtxCreate(&c); auto pointer = &cuCtxCreate; cuCtxCreate(&c, 0, d");
}

#[test]
fn a_texture_reference_cannot_be_fetched() {
    let code = "«error:texture»<float, 2> old;\n__global__ void k(cudaTextureObject_t object) {\n\
                «error:tex2D»(old, 1, 2) + tex2D<float>(object, 1, 2); }";
    check("a.cu", "cuda=12.0", code);
}

#[test]
fn one_form_may_be_deprecated() {
    let code =
        "void f() { «warning:shmem_sync»(0, 0, n, p); shmem_sync(t); shmem_wait_until(p, c, 1); }";
    check("a.c", "shmem=1.5", code);
}

#[test]
fn the_hint_holds_over_the_range() {
    let help = |targets, call| only("a.cu", targets, &format!("int r = {call};")).help.unwrap();
    assert_eq!(
        help("cuda=13.0", "cuCtxCreate(&c, 0, d)"),
        "call it as `cuCtxCreate(&c, NULL, 0, d)`"
    );
    assert_eq!(
        help("cuda=12.4..13.0", "cuCtxCreate(&c, 0, d)"),
        "call it in each version's way:\n#if CUDA_VERSION >= 13000\ncuCtxCreate(&c, NULL, 0, d)\n\
         #else\ncuCtxCreate(&c, 0, d)\n#endif"
    );
    assert_eq!(
        help("cuda=12.4..13.0", "cudaMemPrefetchAsync(p, n, 0, s)"),
        "call it as `cudaMemPrefetchAsync(p, n, location, 0, s)`\n\
         where `location` is a `cudaMemLocation` with `id` and `type` set"
    );
}

#[test]
fn an_argument_may_not_be_what_it_looks_like() {
    check_body("cuda=13.0", "int a, b; cuCtxCreate(&c, 0, a < b, b > (a));");
    let at = "cudaMemLocation operator\"\"_gpu(unsigned long long);";
    check("a.cu", "cuda=13.0", &format!("{at} void f() {{ cudaMemAdvise(p, n, advice, 0_gpu); }}"));
    let at = "enum Side { Gpu }; cudaMemLocation operator|(Side, int);";
    check(
        "a.cu",
        "cuda=13.0",
        &format!("{at} void f() {{ cudaMemAdvise(p, n, advice, Gpu | 1); }}"),
    );
}
