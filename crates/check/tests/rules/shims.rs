//! Names that a project defines for itself.

use warplight_check::{Checker, File, Headers, Profile};

use crate::{Tree, check, check_among};

const CALL: &str = "void f() { cudaThreadSynchronize(); }";
const MARKED_CALL: &str = "void f() { «error:cudaThreadSynchronize»(); }";
const SHIM: &str =
    "#if CUDART_VERSION >= 13000\n#define cudaThreadSynchronize cudaDeviceSynchronize\n#endif\n";

#[test]
fn a_definition_in_the_file_is_a_shim() {
    check("a.cu", "", &format!("{SHIM}{CALL}"));
    check(
        "a.cu",
        "",
        &format!("static cudaError_t cudaThreadSynchronize() {{ return {{}}; }}\n{CALL}"),
    );
    check("a.cu", "", &format!("#if 0\n{SHIM}#endif\n{MARKED_CALL}"));
}

#[test]
fn a_type_may_have_attributes() {
    for attribute in ["", "alignas(32)", "__align__(32) API", "[[deprecated]]"] {
        check(
            "a.cu",
            "cuda=12.4",
            &format!("struct {attribute} double4_32a {{}};\ndouble4_32a v;"),
        );
    }
}

#[test]
fn only_the_headers_that_a_file_includes_count() {
    let headers = [("include/app/all.h", "#include \"compat.h\""), ("include/app/compat.h", SHIM)];
    check_among(&headers, "src/a.cu", "", &format!("#include <app/all.h>\n{CALL}"));
    check_among(&headers, "src/a.cu", "", MARKED_CALL);
    check_among(
        &[("far/away/compat.h", SHIM)],
        "src/a.cu",
        "",
        &format!("#include \"compat.h\"\n{CALL}"),
    );
}

#[test]
fn a_fragment_follows_what_its_header_has_before_it() {
    let guarded = format!("#if LEVEL > 1\n{MARKED_CALL}\n#endif");
    let owner = [("sort.h", "#define LEVEL 2\n#include \"detail/sort.inl\"")];
    check_among(&owner, "detail/sort.inl", "", &guarded);
    let stranger = [("sort.h", "#define LEVEL 2")];
    check_among(&stranger, "detail/sort.inl", "", &guarded.replace("error", "warning"));
    let (before, after) = ("#include \"a.inl\"\n", SHIM);
    check_among(&[("a.h", &format!("{after}{before}"))], "a.inl", "", CALL);
    check_among(&[("a.h", &format!("{before}{after}"))], "a.inl", "", MARKED_CALL);
}

#[test]
fn a_copy_of_a_vendors_header_is_no_shim() {
    let copy = [("cuda_runtime_api.h", "// NOTICE TO LICENSEE\nint cudaThreadSynchronize(void);")];
    check_among(&copy, "a.cu", "", &format!("#include \"cuda_runtime_api.h\"\n{MARKED_CALL}"));
}

#[test]
fn a_bundled_library_may_be_older_than_the_toolkits() {
    let copy = [("third_party/cccl/cub/cub.cuh", "")];
    check_among(
        &copy,
        "a.cu",
        "",
        "auto a = cub::«warning:Max»(); thrust::«error:identity»<int> b;",
    );
    check_among(
        &copy,
        "third_party/cccl/cub/a.cuh",
        "",
        &format!("auto a = cub::Max();\n{MARKED_CALL}"),
    );
}

#[test]
fn what_a_header_decided_for_one_file_does_not_hold_for_the_next() {
    let sum = ["LEVEL"; 20].join(" + ");
    let header = format!("#if {sum}\n#define cudaThreadSynchronize()\n#endif");
    let tree =
        Tree([("/project/a.h".into(), header), ("/project/.git".into(), String::new())].into());
    let (checker, headers) = (Checker::new(Profile::default()), Headers::new(tree));
    let counts = ["", "#define LEVEL 0", "#define LEVEL 1", "#define LEVEL 0"].map(|head| {
        let text = format!("{head}\n#include \"a.h\"\n{CALL}");
        checker
            .check(&File::new("/project/a.cu".as_ref(), text.as_bytes()), &headers)
            .diagnostics
            .len()
    });
    assert_eq!(counts, [0, 1, 0, 1]);
}

#[test]
fn include_next_goes_on_to_the_next_header_of_its_name() {
    let headers = [("compat.h", "#include_next <compat.h>"), ("include/compat.h", SHIM)];
    check_among(&headers, "a.cu", "", &format!("#include \"compat.h\"\n{CALL}"));
    let wrapper = format!("#include_next <cuda_runtime.h>\n{SHIM}");
    let code = format!("#include <cuda_runtime.h>\n{CALL}");
    check_among(&[("include/cuda_runtime.h", &wrapper)], "a.cpp", "", &code);
}

#[test]
fn a_header_is_read_again_unless_a_guard_prevents_it() {
    let body = "#undef OLD\n#if PASS == 1\n#define OLD 1\n#else\n#define OLD 0\n#endif\n";
    let code = |first: usize, between: &str, call: &str| {
        let first = "#include \"pass.h\"\n".repeat(first);
        format!(
            "#define PASS 1\n{first}#undef PASS\n#define PASS 2\n{between}\n#include \"pass.h\"\n#if OLD\n{call}\n#endif"
        )
    };
    let guarded = format!("#ifndef PASS_H\n#define PASS_H\n{body}#endif");
    check_among(&[("pass.h", body)], "a.cu", "", &code(1, "", CALL));
    check_among(&[("pass.h", &guarded)], "a.cu", "", &code(1, "#undef PASS_H", CALL));
    check_among(&[("pass.h", &guarded)], "a.cu", "", &code(1, "", MARKED_CALL));
    check_among(
        &[("pass.h", &format!("#pragma once\n{body}"))],
        "a.cu",
        "",
        &code(1, "", MARKED_CALL),
    );
    check_among(
        &[("pass.h", body)],
        "a.cu",
        "",
        &code(99, "", &MARKED_CALL.replace("error", "warning")),
    );
}

#[test]
fn headers_may_include_each_other() {
    let headers = [("a.h", "#include \"b.h\""), ("b.h", "#include \"a.h\"\n#include \"a.cu\"")];
    check_among(&headers, "a.cu", "", &format!("#include \"a.h\"\n{MARKED_CALL}"));
}

#[test]
fn ordinary_words_may_be_the_users() {
    check(
        "a.c",
        "",
        "#include <shmem.h>\nint f(int my_pe) { int num_pes = 2; return my_pe + num_pes; }",
    );
    check(
        "a.cl",
        "opencl=1.2",
        "int ctz(int x) { return x; }\nkernel void k() { int pipe = ctz(1); }",
    );
    check(
        "a.cu",
        "",
        "__device__ float saturate(float x);\n__global__ void k(int texture) { saturate(1); }",
    );
}
