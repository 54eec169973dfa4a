//! The checker's preprocessor, declarations and calls, its reader of build files, and its fixes.

#![no_main]

use std::sync::LazyLock;

use warplight_check::{Checker, File, Headers, Product, Profile, Safety, apply_fixes};

const NAMES: [&str; 7] = ["a.cu", "a.cu", "a.cl", "a.c", "setup.py", "CMakeLists.txt", "Makefile"];

static CHECKER: LazyLock<Checker> = LazyLock::new(|| {
    let mut profile = Profile::default();
    profile.cuda = Product::Cuda.parse_versions("12.9..13.0").ok();
    profile.opencl = Product::OpenCl.parse_versions("1.2..3.0").ok();
    Checker::new(profile)
});

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let name = NAMES[text.len() % NAMES.len()];
    // Without a suspect, the preprocessor would not run.
    let text = [text, b"\ncudaThreadExit(); -arch=sm_35"].concat();
    let found = CHECKER.check(&File::new(name.as_ref(), &text), &Headers::none()).diagnostics;
    assert!(found.is_sorted_by_key(|it| it.span.start));
    assert!(found.iter().all(|it| text.get(it.span.clone()).is_some()));
    apply_fixes(&text, &found, Safety::Unsafe);
});
