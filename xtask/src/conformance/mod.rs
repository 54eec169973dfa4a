//! Putting the product to real compilers and editors. A suite installs its judges, prints its
//! figures, and fails if a judge is missing or a figure falls short.

mod c_successors;
mod check;
mod cuda;
pub mod editors;
mod libraries;
mod opencl;
mod openshmem;
mod ptx;
pub mod publishing;
pub mod readers;
mod reference;
mod tokens;

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::workspace;

/// A suite, which is given the path of the built command.
type Suite = fn(&Path) -> Result<()>;

const SUITES: &[(&str, Suite)] = &[
    ("cuda", cuda::run),
    ("check-cuda", check::cuda::run),
    ("check-opencl", check::opencl::run),
    ("check-trees", check::trees::run),
    ("reference", reference::run),
    ("tokens", tokens::run),
    ("ptx-words", ptx::words::run),
    ("ptx-forms", ptx::forms::run),
    ("ptx-gates", ptx::gates::run),
    ("ptx-modules", ptx::modules::run),
    ("ptx-inline", ptx::inline::run),
    ("ptx-mutants", ptx::mutants::run),
    ("vim", editors::vim::vim),
    ("neovim", editors::vim::neovim),
    ("vscode-textmate", editors::textmate::vscode),
    ("shiki", editors::textmate::shiki),
    ("originals", editors::originals::run),
    ("clients-lint", editors::npm::lint),
    ("libraries", libraries::run),
    ("installed-vim", editors::installed::run),
    ("lsp-neovim", editors::server::neovim),
    ("lsp-eglot", editors::server::eglot),
    ("lsp-vscode", editors::server::vscode),
    ("helix", editors::helix::run),
    ("bat", editors::bat::run),
    ("emacs", editors::emacs::run),
    ("kate", editors::kate::kate),
    ("pandoc", editors::kate::pandoc),
    ("nano", editors::nano::run),
    ("latex", editors::latex::run),
    ("highlightjs", editors::web::highlight_js),
    ("prism", editors::web::prism),
    ("opencl", opencl::run),
    ("openshmem", openshmem::run),
    ("install-wheel", publishing::installs::wheel),
    ("install-crate", publishing::installs::packaged_crate),
    ("install-git", publishing::installs::git),
    ("python", publishing::python::tests),
    ("python-lint", publishing::python::lint),
    ("sites", publishing::python::sites),
    ("pdflatex", publishing::latex::run),
    ("chromium", publishing::browser::pages),
    ("themes", publishing::browser::themes),
    ("shells", publishing::release::shells),
    ("workflow", publishing::release::workflow),
    ("read-originals", readers::originals::run),
    ("read-collections", readers::collections::run),
    ("read-vim-keywords", readers::vim_keywords::run),
];

pub fn run(wanted: &[String]) -> Result<()> {
    let suites = crate::select(SUITES, wanted)?;
    let warplight = workspace::warplight()?;
    let mut failed = Vec::new();
    for (name, suite) in suites {
        println!("conformance {name}");
        let start = Instant::now();
        match suite(&warplight) {
            Ok(()) => println!("conformance {name} ... ok ({:.0?})", start.elapsed()),
            Err(error) => {
                println!("{error:#}\nconformance {name} ... FAILED");
                failed.push(*name);
            }
        }
    }
    ensure!(failed.is_empty(), "these suites failed: {}", failed.join(", "));
    Ok(())
}
