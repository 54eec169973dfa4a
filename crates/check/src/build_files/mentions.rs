//! The ways in which a statement names an architecture.

use std::ops::Range;

use warplight_catalog::ptx::Target;
use warplight_semantics::BuildFile;

use super::text::{has_any, words};

/// The options of nvcc and clang that take architectures, by their last word.
const OPTIONS: [&[u8]; 5] = [b"arch", b"code", b"architecture", b"gencode", b"Xarch"];

/// The architectures in `value`, which may be assigned to a `variable`.
///
/// `sm_60` counts after a compiler's option, and both it and `60` count in a list of architectures.
/// Of `arch=compute_60,code=sm_60`, only the first is given.
pub fn find(
    language: BuildFile,
    text: &[u8],
    value: Range<usize>,
    variable: Option<&[u8]>,
) -> impl Iterator<Item = (Target, Range<usize>)> {
    let is_assigned = variable.is_some_and(is_list);
    let takes_names = variable.is_some_and(|name| has_any(name, &["arch", "gencode", "compute"]));
    let (mut in_list, mut after_option, mut last) = (is_assigned, false, None);
    words(text, value).filter_map(move |span| {
        let word = str::from_utf8(&text[span.clone()]).ok()?;
        let is_bare = word.starts_with(|it: char| it.is_ascii_digit());
        let target = match is_bare {
            true => Target::named(&format!("sm_{}", word.replace('.', ""))),
            false => Target::named(word),
        };
        let Some(target) = target else {
            let is_suffix = matches!(word, "real" | "virtual" | "PTX");
            // A property or a command's argument: `CUDA_ARCHITECTURES "52;60"`.
            let is_key = is_read_by_tools(word.as_bytes())
                && is_list(word.as_bytes())
                && (language == BuildFile::SetupPy
                    || !b"{(".contains(&text[span.start.max(1) - 1]));
            in_list = is_key || in_list && (is_suffix || is_assigned);
            after_option = OPTIONS.contains(&word.as_bytes());
            return None;
        };
        let counts = in_list || !is_bare && (after_option || takes_names);
        let is_repeated = last.replace(target) == Some(target) && after_option;
        (counts && !is_repeated).then_some((target, span))
    })
}

/// Whether a variable called `name` lists the GPUs to build for.
pub fn is_list(name: &[u8]) -> bool {
    let has_word =
        |wanted: &[u8]| name.split(|&byte| byte == b'_').any(|it| it.eq_ignore_ascii_case(wanted));
    let is_list = has_any(name, &["cuda", "gpu", "nvcc", "sm_"]) && has_any(name, &["arch"])
        || has_any(name, &["compute_cap"])
        || has_word(b"sms");
    // A table of what exists, or a limit, asks for nothing.
    is_list
        && !has_any(
            name,
            &["known", "support", "valid", "hip", "amd", "rocm", "deprecated", "limit"],
        )
        && ![&b"all"[..], b"min", b"max", b"num"].into_iter().any(has_word)
}

/// Whether CMake, Make's own rules or PyTorch read the variable called `name`.
pub fn is_read_by_tools(name: &[u8]) -> bool {
    name.starts_with(b"CMAKE_CUDA_")
        || matches!(
            name,
            b"CUDA_ARCHITECTURES"
                | b"CUDAARCHS"
                | b"CUDA_NVCC_FLAGS"
                | b"TORCH_CUDA_ARCH_LIST"
                | b"NVCCFLAGS"
                | b"NVCC_FLAGS"
        )
}
