//! What the packs add to the time that Vim and VS Code's tokenizer take without them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::measure;
use super::table::{self, Target};
use crate::conformance::editors::{self, npm, textmate, vim};
use crate::corpus::Language;
use crate::{process, tools, workspace};

const LINES: usize = 1000;
const MAX_ADDED_SHARE: Target = Target::AtMost(25.0);

/// A language, its extension, its TextMate scope, and the base with which it is compared.
const LANGUAGES: [(Language, &str, &str, &str); 3] = [
    (Language::Cuda, "cu", "cuda-c++", "cpp"),
    (Language::OpenCl, "cl", "opencl", "c"),
    (Language::OpenShmem, "c", "c", "c"),
];

pub fn vim(warplight: &Path) -> Result<()> {
    let (pack, program) = (editors::export(warplight, "vim")?, tools::vim()?);
    let directory = tempfile::tempdir()?;
    // Asking for each line's last character has Vim parse every line once, as drawing does.
    let draw = "for n in range(1, line('$')) | call synID(n, col([n, '$']) - 1, 1) | endfor";
    table::heading("What the Vim pack adds to plain C or C++ (CPU time)");
    for (language, extension, _, base) in LANGUAGES {
        let ours = excerpt(language, &directory.path().join(format!("a.{extension}")))?;
        let plain = excerpt(language, &directory.path().join(format!("a.{base}")))?;
        let session = |pack, file: &Path, command: &str| {
            let mut vim = vim::session(&program, pack);
            vim.arg(file).args(["-c", command, "-c", "qall!"]);
            vim
        };
        let sessions = || {
            [
                session(Some(pack.path()), &ours, ":"),
                session(None, &plain, ":"),
                session(Some(pack.path()), &ours, draw),
                session(None, &plain, draw),
            ]
        };
        let [start, added, without] =
            measure::medians(sessions, |[start, base_start, whole, base_whole]| {
                let without = base_whole - base_start;
                [1e3 * (start - base_start), added_share(whole - start, without), 1e3 * without]
            })?;
        let name = language.name();
        table::judged(&format!("{name}: start"), start, "ms", Target::AtMost(20.0));
        table::judged(&format!("{name}: colouring 1,000 lines"), added, "%", MAX_ADDED_SHARE);
        table::figure(&format!("{name}: the same without the pack"), without, "ms");
    }
    Ok(())
}

pub fn textmate(warplight: &Path) -> Result<()> {
    let (extension, scratch) = (textmate::unpacked_extension(warplight)?, tempfile::tempdir()?);
    let bundle = editors::export(warplight, "textmate")?;
    for (pack, grammars) in [
        ("VS Code's extension", &*extension.path().join(textmate::SYNTAXES)),
        ("the TextMate bundle", bundle.path()),
    ] {
        table::heading(&format!(
            "What {pack} adds to plain C or C++ in vscode-textmate (CPU time)"
        ));
        for (language, extension, scope, base) in LANGUAGES {
            let file = excerpt(language, &scratch.path().join(format!("a.{extension}")))?;
            let mut timer = npm::node("textmate-time.js")?;
            timer.args([grammars, &file]).args([scope, base].map(|it| format!("source.{it}")));
            let [first, base_first, later, base_later] =
                measure::figures(&process::stdout(&mut timer)?)?;
            for (task, ours, plain) in
                [("first colouring", first, base_first), ("colouring again", later, base_later)]
            {
                let label = format!("{}: {task}, over {:.0} ms", language.name(), 1e3 * plain);
                table::judged(&label, added_share(ours, plain), "%", MAX_ADDED_SHARE);
            }
        }
    }
    Ok(())
}

fn added_share(ours: f64, base: f64) -> f64 {
    100.0 * (ours / base - 1.0)
}

/// Writes the first lines of `language`'s sample to `path`.
fn excerpt(language: Language, path: &Path) -> Result<PathBuf> {
    let sample = workspace::read(&language.sample()?)?;
    fs::write(path, sample.split_inclusive('\n').take(LINES).collect::<String>())?;
    Ok(path.into())
}
