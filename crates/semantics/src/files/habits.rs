//! What a project's build files show about how its code is compiled.
//!
//! The files are searched for telling words and not run. A habit only ever withdraws a finding or
//! lowers it, so one that is seen by mistake raises no false alarm.

use std::path::{Path, PathBuf};

use super::build_file::BuildFile;

/// Words that show a build to get CUB, Thrust or libcu++ from elsewhere than the toolkit. They are
/// compared in lower case and without white space. The RAPIDS libraries install their own copy.
const FETCHES_CCCL: [&str; 20] = [
    "nvidia/cccl",
    "nvidia/thrust",
    "nvidia/libcudacxx",
    "nvidia/cub.git",
    "nvlabs/cub",
    "nvidia-cuda-cccl",
    "fetchcontent_declare(cccl",
    "fetchcontent_declare(thrust",
    "externalproject_add(cccl",
    "package(namecccl",
    "package(namethrust",
    "cpm_cccl",
    "cpm_find(cccl",
    "cpm_thrust",
    "cpm_libcudacxx",
    "cpm_rmm",
    "find_package(rmm",
    "find_package(raft",
    "find_package(cudf",
    "find_package(cuvs",
];

#[derive(Clone, Copy, Default)]
pub struct BuildHabits {
    /// It fetches its own CUB, Thrust or libcu++, which need not be the toolkit's version.
    pub fetches_cccl: bool,
    /// It may give nvcc sources that do not end in `.cu`.
    pub gives_nvcc_host_code: bool,
    /// It may define `CUDA_VERSION` or `CUDART_VERSION` itself, or include a header in every source.
    pub adds_version_macros: bool,
}

impl BuildHabits {
    pub fn read(files: &[PathBuf], text_of: impl Fn(&Path) -> Vec<u8>) -> Self {
        let mut habits = Self::default();
        for path in files.iter().filter(|path| describes_build(path)) {
            let text = text_of(path).to_ascii_lowercase();
            let text = String::from_utf8_lossy(&text);
            let lines = text.lines().map(|line| line.split('#').next().unwrap_or(line));
            let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
            let code = words.concat();
            let has = |signs: &[&str]| signs.iter().any(|sign| code.contains(sign));
            let is_cmake = path.ends_with("CMakeLists.txt")
                || path.extension().is_some_and(|extension| extension == "cmake");
            habits.fetches_cccl |= has(&FETCHES_CCCL);
            habits.gives_nvcc_host_code |= match is_cmake {
                true => has(&["languagecuda", "cuda_source_property_format", "nvcc_wrapper"]),
                false => has(&["nvcc"]),
            };
            let forces_header = |word: &&str| {
                word.trim_start_matches(['"', '\'']).starts_with("-include") && is_cmake
                    || word.contains("--pre-include")
            };
            habits.adds_version_macros |= words.iter().any(forces_header)
                || has(&["-dcuda_version", "-dcudart_version", "precompile_headers"])
                || has(&[
                    "cuda_version=$",
                    "cudart_version=$",
                    "flags+=-include",
                    "flags=-include",
                ]);
        }
        habits
    }
}

pub fn describes_build(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    BuildFile::of(path).is_some()
        || matches!(extension, "bazel" | "bzl" | "wrap" | "gitmodules")
        || matches!(&*name, "meson.build" | "pyproject.toml" | "WORKSPACE" | "build.sh")
}
