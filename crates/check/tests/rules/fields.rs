//! Fields, which count only on values that are known to be of their struct.

use crate::{check, check_among};

#[track_caller]
fn check_body(marked: &str) {
    check(
        "a.cu",
        "cuda=13.0",
        &format!("struct Cpu {{ int clockRate; }};\nvoid f() {{ {marked} }}"),
    );
}

#[test]
fn a_declaration_gives_the_type() {
    check_body("cudaDeviceProp a, b; a.«error:clockRate» + b.«error:computeMode» + a.major;");
    check_body("struct cudaDeviceProp *p; p->«error:clockRate» + (*p).«error:clockRate»;");
    check_body("std::vector<cudaDeviceProp> all; all[i + 1].«error:clockRate»;");
    check_body("cudaDeviceProp all[8]; for (const auto &it : all) { it.«error:clockRate»; }");
    check_body("cudaDeviceProp *a, b, *c; b.«error:clockRate» + c->«error:clockRate»;");
    check_body(
        "auto *a = new cudaDeviceProp; auto b = cudaDeviceProp{}; a->«error:clockRate» + b.«error:clockRate»;",
    );
    check_body("std::array<cudaDeviceProp> all; all.at(0).«error:clockRate»;");
    check_body("using Gpu = cudaDeviceProp; Gpu gpu; gpu.«error:clockRate»;");
}

#[test]
fn any_other_value_is_left_alone() {
    check_body("Cpu cpu; cpu.clockRate + unknown.clockRate + get().clockRate;");
    check_body("cudaDeviceProp p; { Cpu p; p.clockRate; } p.«error:clockRate»;");
    check_body("{ cudaDeviceProp p; } p.clockRate;");
    check_body("cudaDeviceProp p; other.p.clockRate;");
    check_body("Cached<cudaDeviceProp> p; p.clockRate; mine::cudaDeviceProp q; q.clockRate;");
}

#[test]
fn a_parameter_lasts_for_its_function() {
    let code = "int f(cudaDeviceProp p) { return p.«error:clockRate»; }\nint g(Cpu p) { return p.clockRate; }";
    check("a.cu", "cuda=13.0", code);
}

#[test]
fn the_branch_that_is_compiled_declares_it() {
    check_body("\n#ifdef USE_ROCM\nCpu p;\n#else\ncudaDeviceProp p;\n#endif\np.«error:clockRate»;");
    check_body("\n#ifdef ON_HOST\nCpu p;\n#else\ncudaDeviceProp p;\n#endif\np.clockRate;");
}

#[test]
fn a_header_may_give_the_type() {
    let header =
        [("gpu.h", "struct Gpu { cudaDeviceProp prop; };\nconst cudaDeviceProp &current();")];
    let code = "#include \"gpu.h\"\nint f(Gpu g) { return g.prop.«error:clockRate» + current().«error:clockRate»; }";
    check_among(&header, "a.cpp", "cuda=13.0", code);
}

#[test]
fn a_field_may_be_too_new() {
    check(
        "a.cu",
        "cuda=11.8",
        "int f(cudaDeviceProp p) { return p.«error:memoryPoolsSupported»; }",
    );
}

#[test]
fn a_macro_may_declare_a_variable_that_hides_another() {
    let before =
        "cudaDeviceProp p;\n#define DECLARE(name) Stats name\n#define SHOW(name) show(name)\n";
    check("a.cu", "", &format!("{before}int f() {{ DECLARE(p); return p.clockRate; }}"));
    check("a.cu", "", &format!("{before}int f() {{ SHOW(p); return p.«error:clockRate»; }}"));
}
