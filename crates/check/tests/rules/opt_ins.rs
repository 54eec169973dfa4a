//! Names that a release has only behind a macro, or from a library with its own headers.

use crate::{check, check_among};

#[test]
fn a_name_behind_a_macro_is_not_too_new() {
    check("a.cu", "cuda=12.2..13.0", "cuda::mr::device_accessible tag;");
    check("a.cu", "cuda=13.0", "void f(cuda::mr::resource_ref<> memory);");
}

#[test]
fn it_is_too_new_where_no_macro_gives_it() {
    check("a.cu", "cuda=12.1", "cuda::«error:mr»::«error:device_accessible» tag;");
    check("a.cu", "cuda=13.0", "cuda::mr::«error:any_resource»<> memory;");
}

const CALL: &str = "void f() { cufftXtSetSubformatDefault(plan, forward, inverse); }";

#[test]
fn cufftmp_keeps_what_the_toolkit_lost() {
    check("a.cu", "cuda=12.0..13.0", &format!("#include <cufftMp.h>\n{CALL}"));
    check("a.cu", "cuda=13.0", &format!("#include <cufftmp/cufftMp.h>\n{CALL}"));
    let others = [("fft.h", "#include <cufftMp.h>")];
    check_among(&others, "a.cu", "cuda=13.0", &format!("#include \"fft.h\"\n{CALL}"));
}

#[test]
fn only_what_cufftmp_has_is_excused_and_only_with_its_header() {
    let call = CALL.replace("cufftXtSetSubformatDefault", "«error:cufftXtSetSubformatDefault»");
    check("a.cu", "cuda=13.0", &format!("#include <cufftXt.h>\n{call}"));
    check("a.cu", "cuda=13.0", "#include <cufftMp.h>\nint code = «error:CUFFT_LICENSE_ERROR»;");
}
