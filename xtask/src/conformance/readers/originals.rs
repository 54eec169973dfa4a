//! The hand-kept files in `../shared/originals`: what we read in them, what an audit finds, and
//! what is left of them in another editor.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use regex_syntax::hir::literal::Extractor;

use crate::conformance::editors::{spans, textmate, vim};
use crate::{process, product, tools, workspace};

/// A file that a real client can load.
struct Original {
    file: &'static str,
    /// Its name in Vim, and the prefix of its own groups; or the end of its scopes.
    language: &'static str,
    own: &'static str,
    /// The prefix of its APIs' names.
    api: &'static str,
    names: usize,
}

const ORIGINALS: [Original; 3] = [
    Original { file: "opencl.vim", language: "opencl", own: "cl", api: "opencl", names: 641 },
    Original {
        file: "openshmem.vim",
        language: "openshmem",
        own: "shmem",
        api: "openshmem",
        names: 1761,
    },
    Original {
        file: "cuda-c++.tmLanguage",
        language: "cuda-c++",
        own: "",
        api: "cuda-device",
        names: 190,
    },
];

/// For a file and a kind of finding, all the names that have it, some with `>` and the suggestion.
const FAULTS: &[(&str, &str, &str)] = &[
    ("cuda-c++.tmLanguage", "unknown", "tex1Dlayered>tex1DLayered tex2Dlayered>tex2DLayered"),
    ("code_opencl.json", "unknown", "mfax>fmax image_2d_t>image2d_t image_3d_t>image3d_t"),
    (
        "opencl.vim",
        "unknown",
        "cl_uintn2>cl_uint2 cl_uintn4>cl_uint4 cl_uintn8>cl_uint8 cl_uintn16>cl_uint16 \
         CL_KERNEL_PROGRAML_KERNEL_FUNCTION_NAME>CL_KERNEL_FUNCTION_NAME \
         CLK_UNORM_SHORT_101010>CLK_UNORM_INT_101010",
    ),
    ("opencl.vim", "misfiled", "cl_image_format>type"),
    ("openshmem.vim", "unknown", "shmem_cmp_t"),
    (
        "openshmem.vim",
        "removed",
        "shmem_clear_cache_inv shmem_set_cache_inv shmem_clear_cache_line_inv \
         shmem_set_cache_line_inv shmem_udcflush shmem_udcflush_line",
    ),
    ("ptx.syn", "unknown", ""),
    ("ptx.syn", "removed", ".tex .maxnctapersm"),
    // ptxas no longer reads it, but the manual gives no version that removed it.
    ("ptx.syn", "deprecated", "@@DWARF"),
];

pub fn run(warplight: &Path) -> Result<()> {
    let directory = workspace::shared("originals");
    for original in &ORIGINALS {
        let path = directory.join(original.file);
        compare(warplight, original, &path).context(original.file)?;
    }
    for &(file, kind, expected) in FAULTS {
        faults(warplight, &directory.join(file), kind, expected).context(file)?;
    }
    println!("  an audit finds the known faults, on their lines, and no other wrong name");
    Ok(())
}

/// The client must colour just the names that we read, and so must the other one after `convert`.
fn compare(warplight: &Path, original: &Original, path: &Path) -> Result<()> {
    let read = super::words(warplight, path)?;
    let candidates = candidates(warplight, original, path, &read)?;
    let (own, converted) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let is_vim = original.file.ends_with(".vim");
    let mut convert = Command::new(warplight);
    convert.arg("convert").arg(path).args(["--to", if is_vim { "textmate" } else { "vim" }]);
    process::stdout(convert.arg("--out").arg(converted.path()))?;

    let Original { file, language, own: prefix, .. } = *original;
    let (before, after) = if is_vim {
        fs::create_dir(own.path().join("syntax"))?;
        fs::copy(path, own.path().join("syntax").join(file))?;
        let before = in_vim(own.path(), language, prefix, &candidates)?;
        (before, in_textmate(converted.path(), language, &read)?)
    } else {
        fs::copy(path, own.path().join(file))?;
        let before = in_textmate(own.path(), language, &candidates)?;
        (before, in_vim(converted.path(), "cuda_cpp", "cuda_cpp", &read)?)
    };
    println!(
        "  {file}: read {} names; its client colours {} of {} candidates, and the other {} once \
         it is converted",
        read.len(),
        before.len(),
        candidates.len(),
        after.len()
    );
    for (client, coloured) in [("its client", before), ("the other client", after)] {
        let differences = Vec::from_iter(read.symmetric_difference(&coloured));
        ensure!(differences.is_empty(), "we and {client} differ on {differences:?}");
    }
    ensure!(read.len() == original.names, "expected {} names", original.names);
    Ok(())
}

/// What a client might colour: each word in the file, the names of its APIs, what the `regex`
/// crate expands its patterns to, what we `read`, and the same with a letter less.
fn candidates(
    warplight: &Path,
    original: &Original,
    path: &Path,
    read: &BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let text = workspace::read(path)?;
    let is_break = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let mut names: BTreeSet<String> = text.split(is_break).map(Into::into).collect();
    names.extend(product::names(warplight, original.api)?.into_iter().map(|entry| entry.name));
    // In these files a backslash only ever makes a mark special, as it is to the `regex` crate.
    for found in Regex::new(r"\\[<b](\S+)\\[>b]")?.captures_iter(&text) {
        let pattern = regex_syntax::parse(&found[1].replace('\\', ""))?;
        let all = Extractor::new().limit_total(usize::MAX).extract(&pattern);
        let literals = all.literals().with_context(|| format!("cannot expand {}", &found[1]))?;
        names.extend(literals.iter().map(|it| String::from_utf8_lossy(it.as_bytes()).into()));
    }
    names.extend(read.iter().flat_map(|name| [name, &name[..name.len() - 1]]).map(Into::into));
    names.retain(|name| !name.is_empty() && !name.contains(is_break));
    Ok(names)
}

/// The `names` that Vim puts in a group that begins with `prefix`.
fn in_vim(
    pack: &Path,
    syntax: &str,
    prefix: &str,
    names: &BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let colour = |file: &Path| vim::colour(&tools::vim()?, pack, &[file.into()], syntax);
    coloured(names, "txt", colour, |style| style.starts_with(prefix))
}

/// The `names` to which vscode-textmate gives a scope of `language`'s own.
fn in_textmate(pack: &Path, language: &str, names: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let colour = |file: &Path| textmate::colour("vscode-textmate", pack, &[file.into()]);
    let is_own = |style: &str| style.split(' ').skip(1).any(|scope| scope.ends_with(language));
    coloured(names, language, colour, is_own)
}

fn coloured(
    names: &BTreeSet<String>,
    extension: &str,
    colour: impl Fn(&Path) -> Result<Vec<Vec<spans::Span>>>,
    is_own: impl Fn(&str) -> bool,
) -> Result<BTreeSet<String>> {
    let file = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile()?;
    let text: String = names.iter().flat_map(|name| [name, "\n"]).collect();
    fs::write(&file, &text)?;
    let spans = colour(file.path())?.concat().into_iter().filter(|span| is_own(&span.style));
    Ok(spans.map(|span| text[span.range].to_owned()).collect())
}

fn faults(warplight: &Path, path: &Path, kind: &str, expected: &str) -> Result<()> {
    let text = workspace::read(path)?;
    let mut found = BTreeSet::new();
    for finding in super::audit(warplight, &[path.into()])?.iter().filter(|it| it.finding == kind) {
        let (name, suggestion) = (&finding.name, finding.suggestion.as_deref().unwrap_or_default());
        let line = finding.line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
        ensure!(line.contains(name), "`{name}` is not on line {:?}", finding.line);
        let has_suggestion = expected.contains(&format!("{name}>"));
        found.insert(if has_suggestion { format!("{name}>{suggestion}") } else { name.clone() });
    }
    let expected: BTreeSet<String> = expected.split_whitespace().map(Into::into).collect();
    ensure!(found == expected, "{kind}: expected {expected:?}, found {found:?}");
    Ok(())
}
