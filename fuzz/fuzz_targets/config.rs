//! The reader of `warplight.toml`, and the globs that it accepts.

#![no_main]

use std::path::Path;

use warplight_project::Config;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(config) = Config::parse(Path::new("/project/warplight.toml"), file) {
        config.language_of(Path::new("/project/kernels/a.h"));
    }
});
